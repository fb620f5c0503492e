tagd_library(routes access.cc page_files.cc query.cc routes.cc)
target_link_libraries(tagd_routes PUBLIC tagd::pipeline)
