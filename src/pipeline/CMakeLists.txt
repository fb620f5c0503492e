find_package(Eigen3 3.4 REQUIRED NO_MODULE)

tagd_library(pipeline
  frame.cc frame_processor.cc frame_search.cc fusion.cc live_camera.cc playlist.cc replay.cc
  robot_inputs.cc run_counter.cc no_tag_hint.cc settings.cc setup_watch.cc source.cc
  robot/mount_history.cc robot/robot_state.cc
  settings/camera_table.cc settings/detector_table.cc settings/pose_table.cc
  settings/service_table.cc
  status/camera_monitor.cc status/prometheus.cc status/status.cc status/status_json.cc
  status/tag_book.cc)
target_include_directories(tagd_pipeline PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tagd_pipeline PUBLIC tagd::detector tagd::doubts tagd::formats tagd::pose
  PRIVATE Eigen3::Eigen)

tagd_library(ros2 ros2/node.cc ros2/peer_clock.cc ros2/ros2_table.cc ros2/topics.cc)
target_link_libraries(tagd_ros2 PUBLIC tagd::dds tagd::formats)
target_compile_definitions(tagd_ros2 PRIVATE TAGD_ROS2=$<BOOL:${TAGD_ROS2}>)
