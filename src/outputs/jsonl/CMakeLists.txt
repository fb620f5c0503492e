tagd_library(jsonl_output jsonl_output.cc line_writer.cc)
target_link_libraries(tagd_jsonl_output PUBLIC tagd::pipeline)
