# What `cmake --install` lays out, and the Debian package that `cpack` makes of it. The files find
# each other by relative paths, so an installed tree can be moved.
include(CMakePackageConfigHelpers)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET carom APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
# A run path serves only its own file, so the library needs one to find GSL in a private prefix.
set_target_properties(carom carom_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS carom)
install(TARGETS carom_shared EXPORT carom)
install(DIRECTORY include/carom TYPE INCLUDE)
install(DIRECTORY polygons/ DESTINATION ${CMAKE_INSTALL_DATADIR}/carom/examples)
install(FILES schema/carom.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/carom)
# scripts/web builds the page. The library looks for it by its path from the library's own folder.
install(FILES ${PROJECT_BINARY_DIR}/web/carom.html DESTINATION ${CMAKE_INSTALL_DATADIR}/carom OPTIONAL)
file(RELATIVE_PATH lib_to_data ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_DATADIR}/carom)
set_property(SOURCE src/output/web_page.c PROPERTY COMPILE_DEFINITIONS CAROM_DATA_FOLDER="${lib_to_data}")
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs plots TYPE DOC)
install(FILES ${packaging}/completion.bash RENAME carom
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

add_custom_command(OUTPUT carom.1 DEPENDS carom ${packaging}/write-man-page VERBATIM
  COMMAND ${packaging}/write-man-page $<TARGET_FILE:carom> carom.1)
add_custom_target(man_page ALL DEPENDS carom.1)
install(FILES ${PROJECT_BINARY_DIR}/carom.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(EXPORT carom NAMESPACE carom:: FILE carom-config.cmake DESTINATION ${config_dir})
write_basic_package_version_file(carom-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/carom-config-version.cmake DESTINATION ${config_dir})

file(RELATIVE_PATH pkgconfig_to_include ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${packaging}/carom.pc.in carom.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/carom.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Carom project")
set(CPACK_PACKAGE_DESCRIPTION
"Simulates balls and rays among soft walls and mirrors that may move, colliding
discs and Galton boards, and draws them with gnuplot. This package holds the
program, the C library and its headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # adds the libraries to the list below
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-x11 | gnuplot-qt | gnuplot-nox, fontconfig, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, openmpi-bin")
include(CPack)
