find_package(JPEG REQUIRED)
pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)

tagd_library(service
  daemon/camera_worker.cc daemon/daemon.cc daemon/gpu_watch.cc daemon/no_tag_watch.cc daemon/output_set.cc
  daemon/pipeline.cc daemon/self_test.cc daemon/service.cc
  dashboard/dashboard.cc dashboard/mjpeg_streams.cc dashboard/page.cc dashboard/picture_quality.cc
  dashboard/preview_message.cc dashboard/previewer.cc dashboard/readiness.cc
  http/access.cc http/page_files.cc http/routes.cc
  settings/all_rows.cc settings/load_cameras.cc settings/load_settings.cc
  settings/override_store.cc settings/overrides.cc)
tagd_page(tagd_service dashboard dashboard/page)
set_source_files_properties(daemon/daemon.cc PROPERTIES
  COMPILE_DEFINITIONS TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_service
  PUBLIC tagd::draw tagd::pipeline PRIVATE tagd::kernels tagd::recording_output PkgConfig::Systemd)
