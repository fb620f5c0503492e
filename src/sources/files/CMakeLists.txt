tagd_library(files_source file_source.cc)
target_link_libraries(tagd_files_source PUBLIC tagd::pipeline)
