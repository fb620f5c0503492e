tagd_library(udp_output datagrams.cc udp_output.cc udp_request.cc)
target_link_libraries(tagd_udp_output PUBLIC tagd::pipeline)
