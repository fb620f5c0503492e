tagd_library(websocket_output websocket_output.cc)
target_link_libraries(tagd_websocket_output PUBLIC tagd::pipeline)
