add_executable(make_match make_match.cc)
tagd_configure(make_match)
target_link_libraries(make_match PRIVATE
  tagd::draw tagd::kinds tagd::pipeline tagd::synthetic_poses tagd::test_files)

set(helpers ${PROJECT_SOURCE_DIR}/tests)
set(environment
  TAGD=$<TARGET_FILE:tagd> MAKE_MATCH=$<TARGET_FILE:make_match> TAGD_FFMPEG=$<BOOL:${TAGD_FFMPEG}>
  PYTHONPATH=${helpers}/release:${helpers}/interop:${helpers}/service CUDA_VISIBLE_DEVICES=)

add_test(NAME Review.Commands COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/review_test.py)

# tools/test installs Chromium, Selenium and WPILib. Without them these are listed as skipped.
add_test(NAME Review.InABrowser
  COMMAND sh -c [[
    test -e "$0/requirements.txt" && test -x /usr/bin/chromium && test -x /usr/bin/chromedriver &&
      exec "$0/bin/python" -B "$@"
    exit 77]]
          ${PROJECT_SOURCE_DIR}/build-peers ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py)
add_test(NAME Review.WpilibReadsTheLog
  COMMAND sh -c [[test -e "$0/wpilib-requirements.txt" || exit 77; exec "$0/bin/python" -B "$@"]]
          ${PROJECT_SOURCE_DIR}/build-peers ${CMAKE_CURRENT_SOURCE_DIR}/wpilog_test.py)

set_tests_properties(Review.Commands Review.InABrowser Review.WpilibReadsTheLog PROPERTIES
  ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
set_tests_properties(Review.InABrowser PROPERTIES PROCESSORS 2)
