# `cpack` builds a Debian package, and the target `package_source` a source archive.
if(NOT PROJECT_IS_TOP_LEVEL)
  return() # CPack's settings belong to the host project
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The libsimgraph authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The simgraph command, and the shared and static C libraries with their headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libexpat1-dev, zlib1g-dev")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME simgraph-${PROJECT_VERSION})
# The patterns match whole paths, so they are anchored: the checkout may lie under a `build`.
string(REGEX REPLACE "[][+.*?()^$]" "\\\\\\0" source_pattern ${PROJECT_SOURCE_DIR})
set(CPACK_SOURCE_IGNORE_FILES
  "^${source_pattern}/(\\.git|\\.venv|build|dist)(/|$)" "^${source_pattern}/.*(__pycache__|\\.[a-z_]*cache)/")

include(CPack)
