# Finds the system libraries and gathers them in `simgraph_dependencies`.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
# xxHash is used as a header alone, through XXH_INLINE_ALL.
find_path(SIMGRAPH_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(simgraph_dependencies Threads::Threads ZLIB::ZLIB EXPAT::EXPAT m)
