# The drivers that scripts/bench runs. A peer's is built where the peer is installed; heyoka's needs
# its own compiler, so the script builds that one.
include_directories(.)
link_libraries(m)

add_library(soft_room STATIC soft_room.c)

add_executable(bench_carom soft_carom.c)
target_link_libraries(bench_carom PRIVATE soft_room carom::carom)

add_executable(bench_library library.c)
target_link_libraries(bench_library PRIVATE carom::carom)

add_executable(bench_call call.c)
target_link_libraries(bench_call PRIVATE carom::carom)

pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
add_executable(bench_plain_gsl peers/plain_gsl.c)
target_link_libraries(bench_plain_gsl PRIVATE soft_room PkgConfig::GSL)

find_library(ARKODE sundials_arkode)
find_library(NVECTOR sundials_nvecserial)
if(ARKODE AND NVECTOR)
  add_executable(bench_sundials peers/sundials.c)
  target_link_libraries(bench_sundials PRIVATE soft_room ${ARKODE} ${NVECTOR})
endif()

find_library(CHIPMUNK chipmunk)
if(CHIPMUNK)
  add_executable(bench_chipmunk peers/chipmunk.c)
  target_include_directories(bench_chipmunk PRIVATE ../include ../src)
  target_link_libraries(bench_chipmunk PRIVATE ${CHIPMUNK})
endif()

get_directory_property(drivers BUILDSYSTEM_TARGETS)
add_custom_target(benchmarks)
add_dependencies(benchmarks carom ${drivers})
