find_package(nlohmann_json 3.9 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)

tagd_library(daemon
  daemon.cc log.cc self_test.cc service.cc signals.cc
  dashboard/camera_tuner.cc dashboard/dashboard.cc dashboard/override_desk.cc
  dashboard/override_file.cc dashboard/overrides.cc dashboard/preview_message.cc
  dashboard/previewer.cc
  outputs/jsonl_output.cc outputs/networktables_output.cc outputs/output_set.cc
  outputs/recording_output.cc outputs/udp_output.cc outputs/websocket_output.cc
  pipeline/camera_poser.cc pipeline/live_feed.cc pipeline/pipeline.cc pipeline/pose_hub.cc
  pipeline/pose_inputs.cc pipeline/replay_feed.cc pipeline/timed_search.cc
  settings/camera_settings.cc settings/pose_keys.cc settings/robot_keys.cc settings/settings.cc
  settings/yaml_setting.cc)
target_compile_definitions(tagd_daemon PRIVATE TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_daemon
  PUBLIC tagd::capture tagd::detector tagd::pose tagd::publish tagd::render tagd::web Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::Systemd spdlog::spdlog ${YAML_CPP_LIBRARIES})
