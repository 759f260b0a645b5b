pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC carom_static PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC
  CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CAROM_PROGRAM="${PROJECT_BINARY_DIR}/carom")

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
list(FILTER test_sources EXCLUDE REGEX "/test_core_alone.c$")
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  file(STRINGS ${source} runs_program REGEX "support/program.h")
  if(runs_program)
    add_dependencies(${name} carom)
  endif()
endforeach()

# Every object of the core is linked, so a call to anything outside it, or to one of the wrapped
# functions that the test does not define, fails the build.
add_executable(test_core_alone study/test_core_alone.c support/check.c $<TARGET_OBJECTS:carom_core>)
target_include_directories(test_core_alone PRIVATE .)
target_link_libraries(test_core_alone PRIVATE carom_core PkgConfig::CMOCKA)
foreach(function pthread_create fork posix_spawn posix_spawnp popen system)
  target_link_options(test_core_alone PRIVATE LINKER:--wrap=${function})
endforeach()
add_test(NAME test_core_alone COMMAND test_core_alone)

# The documented examples are compiled against a copy installed in the build folder.
set(installed ${PROJECT_BINARY_DIR}/installed)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${installed})
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(test_docs PROPERTIES FIXTURES_REQUIRED installed)
target_compile_definitions(test_docs PRIVATE
  CAROM_INSTALLED="${installed}" CAROM_INSTALLED_LIBDIR="${installed}/${CMAKE_INSTALL_LIBDIR}"
  CAROM_C_COMPILER="${CMAKE_C_COMPILER}" CAROM_EXAMPLE_FLAGS="${sanitizers}")

foreach(source package clone)
  add_test(NAME install_from_${source}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/from-${source} ${PROJECT_BINARY_DIR})
  set_tests_properties(install_from_${source} PROPERTIES LABELS packaging COST 100)
endforeach()
