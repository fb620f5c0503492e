tagd_test(service
  SOURCES access_test.cc backend_test.cc daemon_test.cc dashboard_test.cc picture_test.cc
          pipeline_test.cc poses_test.cc readiness_test.cc reasons_test.cc settings_test.cc
  LIBRARIES tagd::fake_camera tagd::review)
target_compile_definitions(service_test PRIVATE TAGD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(dashboard_rig rig.cc)
tagd_configure(dashboard_rig)
target_link_libraries(dashboard_rig PRIVATE tagd::fake_camera)

# tools/test installs Chromium and Selenium. Without them the test is listed as skipped.
add_test(NAME Dashboard.InABrowser
  COMMAND sh -c [[
    test -e "$0/requirements.txt" && test -x /usr/bin/chromium && test -x /usr/bin/chromedriver &&
      exec "$0/bin/python" "$@"
    exit 77]]
          ${PROJECT_SOURCE_DIR}/build-peers ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.py)
set_tests_properties(Dashboard.InABrowser PROPERTIES
  ENVIRONMENT "TAGD=$<TARGET_FILE:tagd>;RIG=$<TARGET_FILE:dashboard_rig>;CUDA_VISIBLE_DEVICES="
  PROCESSORS 2 SKIP_RETURN_CODE 77 TIMEOUT 600)
