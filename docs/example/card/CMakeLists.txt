tagd_library(card_source card_source.cc)
target_link_libraries(tagd_card_source PUBLIC tagd::pipeline)
