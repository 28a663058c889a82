# The extension module simgraph._native: the static library, and bindings made from its headers.
cmake_minimum_required(VERSION 3.22)
project(simgraph_python LANGUAGES C)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

# scripts/wheel names a prefix that holds the dependencies as static libraries, and their licences.
if(SIMGRAPH_BUNDLED)
  list(PREPEND CMAKE_PREFIX_PATH ${SIMGRAPH_BUNDLED})
  install(DIRECTORY ${SIMGRAPH_BUNDLED}/licenses DESTINATION ${SKBUILD_METADATA_DIR})
endif()
add_subdirectory(.. simgraph EXCLUDE_FROM_ALL)

file(GLOB headers CONFIGURE_DEPENDS ../include/simgraph/*.h)
list(APPEND headers ${CMAKE_CURRENT_SOURCE_DIR}/native/glue.h)
add_custom_command(OUTPUT bindings.c DEPENDS native/bind.py ${headers}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/native/bind.py bindings.c ${headers})

add_library(glue OBJECT native/glue.c)
simgraph_compile_settings(glue)
set_target_properties(glue PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_link_libraries(glue PUBLIC simgraph::static)

Python_add_library(_native MODULE bindings.c)
target_compile_definitions(_native PRIVATE Py_LIMITED_API=0x030B0000)
set_target_properties(_native PROPERTIES SUFFIX .abi3.so)
target_link_libraries(_native PRIVATE glue)
# Another copy of the library in the process must not meet this one's symbols.
file(GENERATE OUTPUT exports.map CONTENT "{ global: PyInit__native; local: *; };")
simgraph_version_symbols(_native ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
install(TARGETS _native DESTINATION simgraph)
