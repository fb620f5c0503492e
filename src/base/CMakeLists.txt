find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(tagd::asio INTERFACE IMPORTED GLOBAL)
target_link_libraries(tagd::asio INTERFACE Boost::boost)
# ThreadSanitizer does not model Asio's fences, and GCC warns of each.
if(TAGD_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tagd::asio INTERFACE -Wno-tsan)
endif()

tagd_library(base
  host_lookup.cc host_port.cc input_file.cc input_pipe.cc json_message.cc log.cc replace_file.cc
  secrets.cc signals.cc text.cc
  system/child_process.cc system/machine.cc
  http/channel.cc http/http_server.cc
  link/serial_port.cc link/server_clock.cc link/udp_link.cc link/udp_socket.cc
  settings/raw_value.cc settings/setting_values.cc settings/settings_editor.cc
  settings/value_types.cc)
target_link_libraries(tagd_base
  PUBLIC tagd::document nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE tagd::asio spdlog::spdlog yaml-cpp)

tagd_library(dds)
target_link_libraries(tagd_dds PUBLIC tagd::base)
if(TAGD_ROS2)
  pkg_check_modules(CycloneDds REQUIRED IMPORTED_TARGET CycloneDDS>=0.8)
  target_sources(tagd_dds PRIVATE dds/endpoints.cc dds/participant.cc dds/raw_type.cc)
  target_link_libraries(tagd_dds PRIVATE PkgConfig::CycloneDds)
else()
  target_sources(tagd_dds PRIVATE dds/without_dds.cc)
endif()
