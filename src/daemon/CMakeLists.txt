find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)

tagd_library(daemon
  camera_poser.cc camera_settings.cc daemon.cc jsonl_output.cc live_feed.cc log.cc
  networktables_output.cc output_set.cc pipeline.cc pose_hub.cc pose_inputs.cc pose_keys.cc
  recording_output.cc replay_feed.cc robot_keys.cc self_test.cc service.cc settings.cc signals.cc
  timed_search.cc udp_output.cc websocket_output.cc yaml_setting.cc)
# The dashboard.
find_package(nlohmann_json 3.9 REQUIRED)
target_sources(tagd_daemon PRIVATE
  camera_tuner.cc dashboard.cc override_desk.cc override_file.cc overrides.cc preview_message.cc
  previewer.cc)
target_link_libraries(tagd_daemon PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(tagd_daemon PRIVATE TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_daemon
  PUBLIC tagd::capture tagd::detector tagd::pose tagd::publish tagd::render tagd::web Threads::Threads
  PRIVATE PkgConfig::Systemd spdlog::spdlog ${YAML_CPP_LIBRARIES})
