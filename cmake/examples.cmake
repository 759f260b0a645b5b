# Builds polygons/*.yaml into the library, as rows of the table in src/scene/draft/examples.c.
get_filename_component(top ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
file(GLOB example_files CONFIGURE_DEPENDS ${top}/polygons/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${example_files})
set(example_rows "")
foreach(example ${example_files})
  get_filename_component(example_name ${example} NAME_WLE)
  file(READ ${example} example_bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," example_bytes "${example_bytes}")
  string(APPEND example_rows "{\"${example_name}\", (const char[]){${example_bytes} 0}},\n")
endforeach()
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/generated/examples.inc CONTENT "${example_rows}")
set_source_files_properties(${top}/src/scene/draft/examples.c
  PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
