tagd_test(service
  SOURCES access_test.cc backend_test.cc daemon_test.cc dashboard_test.cc picture_test.cc
          pipeline_test.cc poses_test.cc readiness_test.cc reasons_test.cc settings_test.cc
  LIBRARIES tagd::fake_camera tagd::review)
target_compile_definitions(service_test PRIVATE TAGD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(dashboard_rig rig.cc)
tagd_configure(dashboard_rig)
target_link_libraries(dashboard_rig PRIVATE tagd::fake_camera)

tagd_peer_test(Dashboard.InABrowser browser_test.py BROWSER PACKAGES requirements.txt
               ENVIRONMENT RIG=$<TARGET_FILE:dashboard_rig>)
