# Finds the system libraries and gathers them in `simgraph_dependencies`. For each optional one that
# is left out, `simgraph_omissions` gets the definition that makes the sources do without it.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
# xxHash is used as a header alone, through XXH_INLINE_ALL.
find_path(SIMGRAPH_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(simgraph_dependencies Threads::Threads m)
set(simgraph_omissions)
set(simgraph_packages)
foreach(package ZLIB EXPAT)
  if(SIMGRAPH_WITH_${package})
    find_package(${package} REQUIRED)
    list(APPEND simgraph_packages ${package})
    list(PREPEND simgraph_dependencies ${package}::${package})
  else()
    list(APPEND simgraph_omissions SG_WITHOUT_${package})
  endif()
endforeach()
