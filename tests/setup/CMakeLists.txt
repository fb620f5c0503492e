tagd_test(setup SOURCES setup_test.cc LIBRARIES tagd::fake_camera tagd::test_program)

if(NOT (TAGD_OPENCV_IO AND TAGD_SURVEY AND TARGET tagd::opencv_aruco))
  return()
endif()

add_executable(setup_rig rig.cc ../calibrate/board_scenes.cc)
tagd_configure(setup_rig)
target_link_libraries(setup_rig PRIVATE tagd::calibrate tagd::fake_camera)

tagd_peer_test(Setup.InABrowser page_test.py BROWSER
               PACKAGES requirements.txt wpilib-requirements.txt
               ENVIRONMENT RIG=$<TARGET_FILE:setup_rig>)
