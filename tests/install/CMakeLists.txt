add_test(NAME Install.ExampleLinksTheInstalledLibraries
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/example --build ${PROJECT_BINARY_DIR})
add_test(NAME Install.SharedLibrariesExportOnlyThePublicApi
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shared
          "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}")
set_tests_properties(
  Install.ExampleLinksTheInstalledLibraries Install.SharedLibrariesExportOnlyThePublicApi
  PROPERTIES ENVIRONMENT CXX=${CMAKE_CXX_COMPILER} TIMEOUT 600)
add_test(NAME Install.ManualPageHasEveryFlag
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual_page_test $<TARGET_FILE:tagd>
          ${PROJECT_BINARY_DIR}/install/tagd.1.gz)
add_test(NAME Install.BashCompletesCommandsFlagsAndChoices
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/completion_test $<TARGET_FILE:tagd>)
add_test(NAME Install.ArchitecturesSuitTheMachine
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake)
