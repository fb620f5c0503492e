tagd_library(ros2_output diagnoses.cc result_topics.cc robot_topic.cc ros2_output.cc)
target_link_libraries(tagd_ros2_output PUBLIC tagd::pipeline tagd::ros2)
