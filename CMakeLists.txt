cmake_minimum_required(VERSION 3.18)
project(carom VERSION 2.0.0 LANGUAGES C
  DESCRIPTION "What a ball or a laser beam does in a reflective room")

option(CAROM_WERROR "Treat warnings as errors" OFF)
option(CAROM_BENCH "Build the benchmark drivers" OFF)
option(CAROM_PYTHON "Build the Python package" OFF)
option(CAROM_SANITIZE "Build with the address, undefined-behaviour and leak sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE CAROM_VERSION="${PROJECT_VERSION}")
# No fused multiply-add: results then have the same bits on every instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math
  -fno-semantic-interposition -fopenmp-simd
  -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wstrict-prototypes
  $<IF:$<C_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>
  -Wmissing-prototypes -Wformat=2 -Wundef -Wvla $<$<BOOL:${CAROM_WERROR}>:-Werror>)
# The inner loops join conditions with & and |, which need no branch. Whole constants are enums.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>
  $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>
  $<$<C_COMPILER_ID:Clang>:-Wno-unknown-warning-option>)
if(CAROM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(${sanitizers})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
# For GIF films: libpng reads the frames that gnuplot draws, and giflib writes them.
find_package(PNG REQUIRED)
find_package(GIF 5.1 REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET gsl yaml-0.1 jansson expat)

# The core computes. It starts no process, writes no picture, and runs where no thread can start.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(output|cli|web)/")
add_library(carom_core STATIC ${core_sources})
target_include_directories(carom_core PUBLIC include src)
target_link_libraries(carom_core PUBLIC PkgConfig::LIBRARIES Threads::Threads m)

# The rest writes files and shows the window. The tests link it, to reach inner functions.
file(GLOB_RECURSE output_sources CONFIGURE_DEPENDS src/output/*.c)
add_library(carom_static STATIC ${output_sources})
target_link_libraries(carom_static PUBLIC carom_core PNG::PNG GIF::GIF ${CMAKE_DL_LIBS})

# GCC packs the two halves of a vec2 into one register through memory, and each such load then
# waits for two stores. Keeping them apart makes a crossing about a quarter faster.
file(GLOB scalar_sources CONFIGURE_DEPENDS src/solvers/flight/*.c src/geometry/kinematics*.c)
list(FILTER scalar_sources EXCLUDE REGEX "/lines.c$")
set_source_files_properties(${scalar_sources} PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

# Everyone else gets the same objects as libcarom.so, with the public API alone.
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(carom_shared SHARED $<TARGET_OBJECTS:carom_core> $<TARGET_OBJECTS:carom_static>)
add_library(carom::carom ALIAS carom_shared)
target_include_directories(carom_shared PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(carom_shared PRIVATE carom_static)
target_link_options(carom_shared PRIVATE
  LINKER:--version-script=${exports},-Bsymbolic-functions,--as-needed)
set_target_properties(carom_shared PROPERTIES OUTPUT_NAME carom EXPORT_NAME carom
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(carom ${program_sources})
target_link_libraries(carom PRIVATE carom::carom Threads::Threads m)

# scripts/web builds this for the browser. Here it only keeps up with the core.
if(CAROM_TESTS)
  file(GLOB web_sources CONFIGURE_DEPENDS src/web/*.c)
  add_library(carom_web OBJECT ${web_sources})
  target_link_libraries(carom_web PRIVATE carom_core)
endif()

include(cmake/examples.cmake)
include(cmake/lanes.cmake)
include(cmake/mpi.cmake)
include(cmake/fuzz.cmake)
include(cmake/install.cmake)

if(CAROM_PYTHON)
  add_subdirectory(python)
endif()
if(CAROM_BENCH)
  add_subdirectory(bench)
endif()
# Tests that were asked for need cmocka. Otherwise they are built wherever it is found.
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
set(CAROM_TESTS AUTO CACHE STRING "Build the tests: ON, OFF, or AUTO if cmocka is found")
if(CAROM_TESTS STREQUAL AUTO AND NOT CMOCKA_FOUND)
  message(STATUS "Leaving out the tests, which need cmocka")
elseif(CAROM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
