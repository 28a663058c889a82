# One libFuzzer program for each reader: fuzz_FORMAT for each folder in seeds/. See fuzz/run.
cmake_minimum_required(VERSION 3.22)
project(simgraph_fuzz C)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
add_subdirectory(.. simgraph EXCLUDE_FROM_ALL)

file(GLOB formats RELATIVE ${PROJECT_SOURCE_DIR}/seeds seeds/*)
foreach(format ${formats})
  if(format STREQUAL sgmodel)
    add_executable(fuzz_${format} model.c ../tests/saved/probe.c)
  else()
    add_executable(fuzz_${format} read.c ../tests/formats/oracle.c)
  endif()
  simgraph_compile_settings(fuzz_${format})
  target_compile_definitions(fuzz_${format} PRIVATE FORMAT="${format}")
  target_include_directories(fuzz_${format} PRIVATE ../include ../lib ../tests)
  target_link_libraries(fuzz_${format} PRIVATE simgraph_objects)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
endforeach()
