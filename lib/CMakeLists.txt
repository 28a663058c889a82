# One set of objects makes both libraries. Every C file below this folder is part of it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(simgraph_objects OBJECT ${sources})
simgraph_compile_settings(simgraph_objects)
set_target_properties(simgraph_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
target_include_directories(simgraph_objects PRIVATE . ../include)
target_include_directories(simgraph_objects SYSTEM PRIVATE ${SIMGRAPH_XXHASH_INCLUDE_DIR})
target_compile_definitions(simgraph_objects PRIVATE ${simgraph_omissions})
target_link_libraries(simgraph_objects PRIVATE ${simgraph_dependencies})

add_library(simgraph SHARED $<TARGET_OBJECTS:simgraph_objects>)

simgraph_merge_objects(simgraph.o simgraph_objects)
add_library(simgraph_static STATIC simgraph.o)

add_library(simgraph::simgraph ALIAS simgraph)
add_library(simgraph::static ALIAS simgraph_static)

foreach(library simgraph simgraph_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${simgraph_dependencies})
endforeach()

simgraph_version_symbols(simgraph ${CMAKE_CURRENT_SOURCE_DIR}/simgraph.map)
set_target_properties(simgraph PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(simgraph_static PROPERTIES
  OUTPUT_NAME simgraph EXPORT_NAME static LINKER_LANGUAGE C)
