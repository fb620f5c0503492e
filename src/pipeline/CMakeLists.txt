find_package(nlohmann_json 3.9 REQUIRED)

tagd_library(status camera_monitor.cc prometheus.cc status.cc status_json.cc)
target_link_libraries(tagd_status PRIVATE nlohmann_json::nlohmann_json)
