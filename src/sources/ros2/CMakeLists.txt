tagd_library(ros2_source lens_topic.cc ros2_source.cc)
target_link_libraries(tagd_ros2_source PUBLIC tagd::pipeline tagd::ros2)
