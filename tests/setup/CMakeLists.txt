tagd_test(setup SOURCES setup_test.cc LIBRARIES tagd::fake_camera tagd::test_program)

if(NOT (TAGD_OPENCV_IO AND TAGD_SURVEY AND TARGET tagd::opencv_aruco))
  return()
endif()

add_executable(setup_rig rig.cc ../calibrate/board_scenes.cc)
tagd_configure(setup_rig)
target_link_libraries(setup_rig PRIVATE tagd::calibrate tagd::fake_camera)

# tools/test installs Chromium, Selenium and WPILib. Without them the test is listed as skipped.
add_test(NAME Setup.InABrowser
  COMMAND sh -c [[
    test -e "$0/requirements.txt" && test -e "$0/wpilib-requirements.txt" &&
      test -x /usr/bin/chromium && test -x /usr/bin/chromedriver && exec "$0/bin/python" "$@"
    exit 77]]
          ${PROJECT_SOURCE_DIR}/build-peers ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py)
set(paths ${PROJECT_SOURCE_DIR}/tests/service:${PROJECT_SOURCE_DIR}/tests/interop)
set_tests_properties(Setup.InABrowser PROPERTIES
  ENVIRONMENT "TAGD=$<TARGET_FILE:tagd>;RIG=$<TARGET_FILE:setup_rig>;CUDA_VISIBLE_DEVICES=;PYTHONPATH=${paths}"
  PROCESSORS 2 SKIP_RETURN_CODE 77 TIMEOUT 1200)
