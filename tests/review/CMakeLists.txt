add_executable(make_match make_match.cc)
tagd_configure(make_match)
target_link_libraries(make_match PRIVATE
  tagd::draw tagd::kinds tagd::pipeline tagd::synthetic_poses tagd::test_files)

set(environment MAKE_MATCH=$<TARGET_FILE:make_match> TAGD_FFMPEG=$<BOOL:${TAGD_FFMPEG}>)
add_test(NAME Review.Commands COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/review_test.py)
set_tests_properties(Review.Commands PROPERTIES
  ENVIRONMENT "${tagd_script_environment};${environment}" TIMEOUT 600)
tagd_peer_test(Review.InABrowser page_test.py BROWSER PACKAGES requirements.txt
               ENVIRONMENT ${environment})
tagd_peer_test(Review.WpilibReadsTheLog wpilog_test.py PACKAGES wpilib-requirements.txt
               ENVIRONMENT ${environment})
