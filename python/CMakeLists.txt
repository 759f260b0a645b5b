# The package carom, with its own copy of the library. It is installed only by
# `cmake --install FOLDER --component python --prefix SITE`, as pip has it done.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter Development.Module)

# Under a name of its own, so that an installed libcarom of another release never stands in for it.
add_library(carom_bundled SHARED $<TARGET_OBJECTS:carom_core> $<TARGET_OBJECTS:carom_static>)
target_include_directories(carom_bundled PUBLIC ../include)
target_link_libraries(carom_bundled PRIVATE carom_static)
target_link_options(carom_bundled PRIVATE $<TARGET_PROPERTY:carom_shared,LINK_OPTIONS>)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
Python3_add_library(carom_python MODULE ${sources})
target_link_libraries(carom_python PRIVATE carom_bundled Threads::Threads m)
set_target_properties(carom_python PROPERTIES OUTPUT_NAME _core SUFFIX .abi3.so INSTALL_RPATH $ORIGIN)
set_target_properties(carom_bundled PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(only_if_asked COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS carom_python carom_bundled DESTINATION carom ${only_if_asked})
install(DIRECTORY carom DESTINATION . ${only_if_asked} PATTERN __pycache__ EXCLUDE)
# The browser page, if scripts/web has built it in this checkout.
install(FILES ${PROJECT_SOURCE_DIR}/build/web/carom.html DESTINATION carom/web OPTIONAL
  ${only_if_asked})
