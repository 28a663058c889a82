simgraph_add_tests()
get_directory_property(programs BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM programs hosts_loading)
foreach(program ${programs})
  target_link_libraries(${program} PRIVATE faults_support)
endforeach()

# This program must reach the library through dlopen alone.
target_compile_definitions(hosts_loading PRIVATE LIBRARY="$<TARGET_FILE:simgraph>")
target_link_libraries(hosts_loading PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(hosts_loading simgraph)

# A locale with a decimal comma, compiled from the sources in Debian's `locales` package.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
add_custom_command(OUTPUT ${locales}/tr_TR.ISO-8859-9/LC_NUMERIC
  COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
  COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/tr_TR.ISO-8859-9)
target_sources(hosts_locale PRIVATE ${locales}/tr_TR.ISO-8859-9/LC_NUMERIC)
target_compile_definitions(hosts_locale PRIVATE LOCALES="${locales}")

add_test(NAME hosts_every_call WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every_call.sh)
