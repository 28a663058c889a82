# Installs the libraries and headers, with a pkg-config file and a CMake package. Both find the
# prefix from their own place, so an installed tree can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/simgraph)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/simgraph TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

# Two export sets, so that users of the shared library need none of our dependencies' packages.
install(TARGETS simgraph EXPORT simgraph-shared)
install(TARGETS simgraph_static EXPORT simgraph-static)
install(EXPORT simgraph-shared NAMESPACE simgraph:: DESTINATION ${package_folder}
  FILE shared.cmake)
install(EXPORT simgraph-static NAMESPACE simgraph:: DESTINATION ${package_folder}
  FILE static.cmake)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/simgraph-config.cmake.in
  simgraph-config.cmake INSTALL_DESTINATION ${package_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(simgraph-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/simgraph-config.cmake
  ${PROJECT_BINARY_DIR}/simgraph-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pc_libdir_to_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REPLACE ZLIB -lz pc_libraries "${simgraph_packages}")
string(REPLACE EXPAT -lexpat pc_libraries "${pc_libraries}")
list(JOIN pc_libraries " " pc_libraries)
configure_file(${CMAKE_CURRENT_LIST_DIR}/simgraph.pc.in simgraph.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/simgraph.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
