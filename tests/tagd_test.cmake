include(GoogleTest)

# tagd_test(NAME SOURCES... LIBRARIES...) makes the program NAME_test and registers its cases.
function(tagd_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${arg_SOURCES})
  tagd_configure(${name}_test)
  # Optimising GoogleTest's expansions takes far longer than running them.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
  target_include_directories(${name}_test PRIVATE ${tagd_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600 LABELS ${name}_test)
endfunction()
