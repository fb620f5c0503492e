include(GoogleTest)

# Optimising GoogleTest's expansions takes far longer than running them.
# So little of it leaves GCC unable to see that an optional is set.
set(tagd_test_options $<$<COMPILE_LANGUAGE:CXX>:-Og>
                      $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)

tagd_precompile(tagd_test_headers <gmock/gmock.h>)
target_compile_options(tagd_test_headers PRIVATE ${tagd_test_options})
target_link_libraries(tagd_test_headers PRIVATE GTest::gmock)

# tagd_test(NAME SOURCES... LIBRARIES...) makes the program NAME_test and registers its cases.
function(tagd_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${arg_SOURCES})
  set(tagd_precompiled tagd_test_headers)
  tagd_configure(${name}_test)
  target_compile_options(${name}_test PRIVATE ${tagd_test_options})
  target_include_directories(${name}_test PRIVATE ${tagd_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600 LABELS ${name}_test)
endfunction()

set(helpers ${CMAKE_CURRENT_LIST_DIR})
set(tagd_script_environment TAGD=$<TARGET_FILE:tagd> CUDA_VISIBLE_DEVICES=
    PYTHONPATH=${helpers}/release:${helpers}/interop:${helpers}/service)

# tagd_peer_test(NAME SCRIPT [BROWSER] PACKAGES lists... ENVIRONMENT variables...) runs a script with
# the Python of build-peers. tools/test installs the packages, and then leaves a copy of their list
# beside them. Without them, or without Chromium for a BROWSER, the test is listed as skipped.
function(tagd_peer_test name script)
  cmake_parse_arguments(arg BROWSER "" "PACKAGES;ENVIRONMENT" ${ARGN})
  set(peers ${PROJECT_SOURCE_DIR}/build-peers)
  list(TRANSFORM arg_PACKAGES PREPEND ${peers}/ OUTPUT_VARIABLE needs)
  if(arg_BROWSER)
    list(APPEND needs /usr/bin/chromium /usr/bin/chromedriver)
  endif()
  add_test(NAME ${name}
    COMMAND sh -c [[python=$0 script=$1 && shift && ls "$@" >/dev/null || exit 77
                    exec "$python" -B "$script"]]
            ${peers}/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${needs})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${tagd_script_environment};${arg_ENVIRONMENT}" SKIP_RETURN_CODE 77 TIMEOUT 1200)
  if(arg_BROWSER)
    set_tests_properties(${name} PROPERTIES PROCESSORS 2)
  endif()
endfunction()
