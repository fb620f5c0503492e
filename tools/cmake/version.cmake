# Sets version_definitions, for `tagd --version`, and package_version, which grows with each commit.
set(commit unknown)
set(package_version ${PROJECT_VERSION})
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  set(git ${CMAKE_COMMAND} -E env TZ=UTC git -C ${PROJECT_SOURCE_DIR})
  execute_process(COMMAND ${git} log -1 --no-show-signature --date=format-local:%Y%m%d.%H%M%S
                          "--format=%cd %H" OUTPUT_VARIABLE head ERROR_QUIET)
  if(head MATCHES "^([0-9.]+) ([0-9a-f]+)")
    string(SUBSTRING ${CMAKE_MATCH_2} 0 12 commit)
    string(APPEND package_version +${CMAKE_MATCH_1})
    # Git adds to this log whenever HEAD moves, and the build then configures itself again.
    execute_process(COMMAND ${git} rev-parse --absolute-git-dir OUTPUT_VARIABLE git_folder
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(EXISTS ${git_folder}/logs/HEAD)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${git_folder}/logs/HEAD)
    endif()
  endif()
endif()

set(cuda_version none)
set(architectures none)
if(TAGD_CUDA)
  set(cuda_version ${CMAKE_CUDA_COMPILER_VERSION})
  tagd_architecture_names(architectures ${CMAKE_CUDA_ARCHITECTURES})
endif()
set(version_definitions TAGD_VERSION="${PROJECT_VERSION}" TAGD_COMMIT="${commit}"
    TAGD_CUDA_VERSION="${cuda_version}" TAGD_ARCHITECTURES="${architectures}")
