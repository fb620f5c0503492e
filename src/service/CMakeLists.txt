pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)

add_subdirectory(http)
add_subdirectory(review)

tagd_library(service
  daemon/camera_worker.cc daemon/daemon.cc daemon/gpu_watch.cc daemon/machine_watch.cc
  daemon/no_tag_watch.cc daemon/output_set.cc daemon/pipeline.cc daemon/self_test.cc
  daemon/service.cc
  dashboard/dashboard.cc dashboard/mjpeg_streams.cc dashboard/page.cc dashboard/picture_quality.cc
  dashboard/preview_message.cc dashboard/previewer.cc dashboard/readiness.cc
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
# For the whole target, since a file with definitions of its own is left out of the batches.
target_compile_definitions(tagd_service PRIVATE TAGD_VERSION="${PROJECT_VERSION}"
  TAGD_CAN_CALIBRATE=$<BOOL:${TAGD_OPENCV_IO}> TAGD_CAN_SURVEY=$<BOOL:${TAGD_SURVEY}>)
target_link_libraries(tagd_service
  PUBLIC tagd::draw tagd::pipeline tagd::routes
  PRIVATE tagd::calibrate tagd::kernels tagd::recording_output tagd::review tagd::v4l2_source
          PkgConfig::Systemd)
