# What the linkers of different systems need. lib/platform/ holds the same for C.

# Links some objects into one whose hidden names are local, so that they cannot clash with a host's.
# Apple's linker does that on its own.
function(simgraph_merge_objects output objects)
  if(NOT APPLE)
    set(localize COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${output})
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_LINKER} -r -o ${output} $<TARGET_OBJECTS:${objects}>
    ${localize}
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}> COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Gives each exported name the version of its release. Mach-O has no symbol versions.
function(simgraph_version_symbols library script)
  if(NOT APPLE)
    target_link_options(${library} PRIVATE LINKER:--version-script=${script})
    set_target_properties(${library} PROPERTIES LINK_DEPENDS ${script})
  endif()
endfunction()
