# For a source under src/ that is written in vector lanes. The library's own list compiles it for
# the baseline, and this compiles it again for wider vectors, which are chosen at run time.
function(add_wider_lanes name path)
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    return()
  endif()
  set(flags_4 -mavx2)
  set(flags_8 -mavx512dq -mprefer-vector-width=512)
  foreach(lanes 4 8)
    set(source ${PROJECT_BINARY_DIR}/${name}_${lanes}.c)
    file(CONFIGURE OUTPUT ${source} CONTENT
      "#define LANES ${lanes}\n#include \"${path}\" // NOLINT\n")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${flags_${lanes}}")
    target_sources(carom_core PRIVATE ${source})
  endforeach()
endfunction()

add_wider_lanes(pair_filter solvers/discs/pair_filter.c)
add_wider_lanes(closed_form_kernel solvers/batch/closed_form_kernel.c)
add_wider_lanes(search_kernel solvers/batch/search_kernel.c)
