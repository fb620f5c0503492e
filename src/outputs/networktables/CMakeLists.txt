find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

tagd_library(publish
  datagrams.cc hosts.cc json_lines_output.cc json_report.cc json_text.cc peer_messages.cc
  udp_socket.cc
  networktables/networktables.cc networktables/nt_link.cc networktables/nt_session.cc
  networktables/nt_values.cc networktables/photon_targets.cc networktables/photon_time_sync.cc
  networktables/photon_topics.cc networktables/robot_tables.cc networktables/server_clock.cc
  networktables/tagd_topics.cc networktables/wpilib.cc)
set_source_files_properties(networktables/photon_topics.cc PROPERTIES
  COMPILE_DEFINITIONS TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_publish
  PUBLIC tagd::status Threads::Threads
  PRIVATE tagd::families Boost::boost nlohmann_json::nlohmann_json)
# ThreadSanitizer does not model Asio's fences, and GCC warns of each.
if(TAGD_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tagd_publish PRIVATE -Wno-tsan)
endif()
