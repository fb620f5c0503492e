tagd_library(review
  comparison.cc glance.cc marks.cc moment.cc overview.cc parsed_frame.cc reasons.cc
  result_reader.cc review.cc review_routes.cc series.cc timeline.cc timeline_reader.cc window.cc
  export/clock_text.cc export/csv_export.cc export/video_export.cc export/wpilog_export.cc)
tagd_page(tagd_review review page)
target_link_libraries(tagd_review
  PUBLIC tagd::pipeline
  PRIVATE tagd::draw tagd::networktables_output tagd::recording_output tagd::routes)
