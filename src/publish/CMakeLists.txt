find_package(Boost 1.74 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

tagd_library(publish
  datagrams.cc hosts.cc json_lines_output.cc json_report.cc json_text.cc networktables.cc nt_link.cc
  nt_session.cc nt_values.cc peer_messages.cc photon_targets.cc photon_time_sync.cc photon_topics.cc
  robot_tables.cc server_clock.cc tagd_topics.cc udp_socket.cc wpilib.cc)
set_source_files_properties(photon_topics.cc PROPERTIES
  COMPILE_DEFINITIONS TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_publish
  PUBLIC tagd::status Threads::Threads
  PRIVATE tagd::families Boost::boost nlohmann_json::nlohmann_json)
# ThreadSanitizer does not model Asio's fences, and GCC warns of each.
if(TAGD_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tagd_publish PRIVATE -Wno-tsan)
endif()
