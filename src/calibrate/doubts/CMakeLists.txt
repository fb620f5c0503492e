tagd_library(doubts frame_fit.cc moved_tags.cc sentences.cc setup_check.cc setup_fit.cc suspects.cc swaps.cc)
target_link_libraries(tagd_doubts PUBLIC tagd::formats tagd::pose PRIVATE tagd::survey_model Eigen3::Eigen)
