# The command links the shared library, which exports nothing but the public interface. It also
# compiles one of the library's sources, which replaces files safely.
file(GLOB parts CONFIGURE_DEPENDS commands/*.c output/*.c plot/*.c process/*.c usage/*.c)
add_executable(simgraph_cli main.c ${parts} ../lib/write/draft.c)
simgraph_compile_settings(simgraph_cli)
target_include_directories(simgraph_cli PRIVATE .)
target_link_libraries(simgraph_cli PRIVATE simgraph::simgraph Threads::Threads m)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(simgraph_cli PROPERTIES
  OUTPUT_NAME simgraph
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH $ORIGIN/${library_folder})

if(SIMGRAPH_INSTALL)
  install(TARGETS simgraph_cli)
endif()

# The man page and the completions are made from the same tables as the parser and --help.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()
add_executable(simgraph_manual
  manual/main.c manual/man_page.c manual/completion.c usage/commands.c usage/options.c)
simgraph_compile_settings(simgraph_manual)
target_include_directories(simgraph_manual PRIVATE . ../include)
add_custom_command(OUTPUT simgraph.1 simgraph.bash _simgraph DEPENDS simgraph_manual
  COMMAND simgraph_manual man simgraph.1
  COMMAND simgraph_manual bash simgraph.bash
  COMMAND simgraph_manual zsh _simgraph)
add_custom_target(simgraph_documents ALL DEPENDS simgraph.1 simgraph.bash _simgraph)

if(SIMGRAPH_INSTALL)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/simgraph.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/simgraph.bash RENAME simgraph
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_simgraph
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()
