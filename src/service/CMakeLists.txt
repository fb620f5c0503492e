find_package(JPEG REQUIRED)
pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)

tagd_library(service
  daemon/camera_worker.cc daemon/daemon.cc daemon/gpu_watch.cc daemon/no_tag_watch.cc daemon/output_set.cc
  daemon/pipeline.cc daemon/self_test.cc daemon/service.cc
  dashboard/dashboard.cc dashboard/mjpeg_streams.cc dashboard/page.cc dashboard/picture_quality.cc
  dashboard/preview_message.cc dashboard/previewer.cc dashboard/readiness.cc
  http/access.cc http/page_files.cc http/routes.cc
  settings/all_rows.cc settings/load_cameras.cc settings/load_settings.cc
  settings/override_store.cc settings/overrides.cc settings/pose_needs.cc settings/saved_changes.cc
  settings/settings_text.cc settings/settings_tree.cc
  setup/camera_picker.cc setup/editable_settings.cc setup/lap.cc setup/live_calibration.cc
  setup/named_files.cc setup/permitted.cc setup/replies.cc setup/setup.cc setup/survey_files.cc
  setup/survey_run.cc)
if(TAGD_OPENCV_IO)
  target_sources(tagd_service PRIVATE setup/lens_search.cc)
else()
  target_sources(tagd_service PRIVATE setup/without_opencv.cc)
endif()
tagd_page(tagd_service dashboard dashboard/page)
tagd_page(tagd_service setup setup/page)
set_source_files_properties(setup/replies.cc PROPERTIES COMPILE_DEFINITIONS
  "TAGD_CAN_CALIBRATE=$<BOOL:${TAGD_OPENCV_IO}>;TAGD_CAN_SURVEY=$<BOOL:${TAGD_SURVEY}>")
set_source_files_properties(daemon/daemon.cc PROPERTIES
  COMPILE_DEFINITIONS TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_service
  PUBLIC tagd::draw tagd::pipeline
  PRIVATE tagd::calibrate tagd::kernels tagd::recording_output tagd::review tagd::v4l2_source
          PkgConfig::Systemd)

add_subdirectory(review)
