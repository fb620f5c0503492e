find_package(nlohmann_json 3.9 REQUIRED)

tagd_library(publish json_lines_output.cc json_report.cc json_text.cc)
target_link_libraries(tagd_publish PRIVATE tagd::families nlohmann_json::nlohmann_json)
