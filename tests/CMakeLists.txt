find_package(GTest REQUIRED)
include(GoogleTest)

# tagd_test(NAME SOURCES... LIBRARIES...) makes the program NAME_test and registers its cases.
function(tagd_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${arg_SOURCES})
  tagd_configure(${name}_test)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(support)
add_subdirectory(families)
add_subdirectory(detector)
add_subdirectory(pose)
add_subdirectory(render)
add_subdirectory(capture)
add_subdirectory(publish)
add_subdirectory(web)
add_subdirectory(daemon)
add_subdirectory(cli)
add_subdirectory(interop)
add_subdirectory(guest)
add_subdirectory(layering)
add_subdirectory(fuzz EXCLUDE_FROM_ALL) # Only clang can link it, but the linter reads it too.
