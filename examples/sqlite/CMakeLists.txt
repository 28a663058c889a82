# A loadable SQLite extension. It builds alone against an installed libsimgraph, or with the tests.
cmake_minimum_required(VERSION 3.22)
project(simgraph_sqlite LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(simgraph REQUIRED)
elseif(CMAKE_CROSSCOMPILING)
  return() # the tests for another processor need no SQLite
endif()
find_package(SQLite3 3.31 REQUIRED)

add_library(simgraph_sqlite MODULE build.c extension.c open.c plan.c session.c top_k.c
  ../sql/messages.c ../sql/models.c)
set_target_properties(simgraph_sqlite PROPERTIES
  PREFIX "" OUTPUT_NAME simgraph C_VISIBILITY_PRESET hidden)
# The host lends its own SQLite at run time, so the extension needs the headers only.
target_include_directories(simgraph_sqlite SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
target_link_libraries(simgraph_sqlite PRIVATE simgraph::simgraph)

if(NOT PROJECT_IS_TOP_LEVEL)
  add_executable(sqlite_extension test_extension.c)
  add_dependencies(sqlite_extension simgraph_sqlite)
  target_compile_definitions(sqlite_extension PRIVATE
    EXTENSION="$<TARGET_FILE:simgraph_sqlite>" PROJECT_DIR="${simgraph_SOURCE_DIR}")
  target_link_libraries(sqlite_extension PRIVATE test_support SQLite::SQLite3)
  simgraph_compile_settings(simgraph_sqlite)
  simgraph_compile_settings(sqlite_extension)
  add_test(NAME sqlite_extension COMMAND sqlite_extension)
endif()
