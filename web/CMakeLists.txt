# The core and src/web as WebAssembly, for Emscripten. scripts/web runs this.
cmake_minimum_required(VERSION 3.18)
get_filename_component(top ${CMAKE_CURRENT_SOURCE_DIR} DIRECTORY)
file(STRINGS ${top}/CMakeLists.txt version REGEX "^project\\(carom VERSION")
string(REGEX MATCH "[0-9.]+" version ${version})
project(carom_web VERSION ${version} LANGUAGES C)
set(SOURCES "" CACHE PATH "Holds the folders gsl, libyaml, jansson and expat")

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_C_STANDARD 11)

# Of GSL, the steppers and what they call. Its own build would take minutes.
file(GLOB gsl_headers ${SOURCES}/gsl/gsl_*.h ${SOURCES}/gsl/*/gsl_*.h)
file(COPY ${gsl_headers} DESTINATION gsl/gsl)
file(CONFIGURE OUTPUT gsl/config.h CONTENT
  "#define RETURN_IF_NULL(x) if (!x) { return; }\n#define GSL_COERCE_DBL(x) (x)\n")
set(gsl_sources ode-initval2/control ode-initval2/cstd ode-initval2/driver ode-initval2/evolve
  ode-initval2/step ode-initval2/msadams ode-initval2/rk2 ode-initval2/rk4 ode-initval2/rk8pd
  ode-initval2/rkck ode-initval2/rkf45 err/error err/stream sys/minmax
  block/init vector/init vector/vector blas/blas cblas/dnrm2)
list(TRANSFORM gsl_sources REPLACE "(.+)" "${SOURCES}/gsl/\\1.c")
add_library(gsl STATIC ${gsl_sources})
target_include_directories(gsl SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/gsl PRIVATE ${SOURCES}/gsl)

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(BUILD_TESTING OFF)
set(JANSSON_BUILD_DOCS OFF)
set(JANSSON_EXAMPLES OFF)
set(JANSSON_WITHOUT_TESTS ON)
foreach(part DOCS EXAMPLES TESTS TOOLS PKGCONFIG)
  set(EXPAT_BUILD_${part} OFF)
endforeach()
set(EXPAT_SHARED_LIBS OFF)
add_subdirectory(${SOURCES}/expat/expat expat EXCLUDE_FROM_ALL)
# Debian's patches need the value 1 here, which only Expat's autoconf build gives.
file(APPEND ${PROJECT_BINARY_DIR}/expat/expat_config.h "#undef XML_DTD\n#define XML_DTD 1\n")
add_subdirectory(${SOURCES}/libyaml libyaml EXCLUDE_FROM_ALL)
add_subdirectory(${SOURCES}/jansson jansson EXCLUDE_FROM_ALL)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${top}/src/*.c)
# The page uses no study but runs and ensembles.
list(FILTER sources EXCLUDE REGEX "/src/(output|cli|study/(compare|explore|map|orbits))/")
add_executable(core ${sources} ${top}/src/output/csv.c ${top}/src/output/run/tables.c)
target_include_directories(core PRIVATE ${top}/include ${top}/src ${PROJECT_BINARY_DIR}/jansson/include
  ${SOURCES}/expat/expat/lib)
target_compile_definitions(core PRIVATE _GNU_SOURCE CAROM_VERSION="${PROJECT_VERSION}")
target_compile_options(core PRIVATE -ffp-contract=off -fno-math-errno
  -fvisibility=hidden -Werror=implicit-function-declaration -Werror=shift-count-overflow)
# Vectors only where the source has them: the vectorizers of Debian 12's LLVM 14 make wrong code.
target_compile_options(core PRIVATE -msimd128 -msse2 -fno-vectorize -fno-slp-vectorize
  -mnontrapping-fptoint -msign-ext -mbulk-memory)
target_link_libraries(core PRIVATE gsl yaml jansson expat)
target_link_options(core PRIVATE
  -sMODULARIZE -sENVIRONMENT=web,worker -sALLOW_MEMORY_GROWTH -sDYNAMIC_EXECUTION=0 -sWASM_BIGINT
  -sINITIAL_MEMORY=16MB -sTOTAL_STACK=4MB
  -sEXPORTED_FUNCTIONS=_free,_carom_draft_parse,_carom_draft_set,_carom_draft_destroy
  -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString,allocateUTF8)
include(${top}/cmake/examples.cmake)
