find_package(JPEG REQUIRED)
pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)

# The page's files become string literals for page.cc, which is rebuilt only if one has changed.
file(GLOB page_files CONFIGURE_DEPENDS
  dashboard/page/*.css dashboard/page/*.html dashboard/page/*.js dashboard/page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(literals "")
foreach(path IN LISTS page_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND literals "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@literals@" @ONLY)

tagd_library(service
  daemon/camera_worker.cc daemon/daemon.cc daemon/gpu_watch.cc daemon/no_tag_watch.cc daemon/output_set.cc
  daemon/pipeline.cc daemon/self_test.cc daemon/service.cc
  dashboard/dashboard.cc dashboard/page.cc dashboard/picture_quality.cc
  dashboard/preview_message.cc dashboard/previewer.cc
  http/access.cc http/routes.cc
  settings/all_rows.cc settings/load_cameras.cc settings/load_settings.cc
  settings/override_store.cc settings/overrides.cc)
target_include_directories(tagd_service PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(daemon/daemon.cc PROPERTIES
  COMPILE_DEFINITIONS TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_service
  PUBLIC tagd::draw tagd::pipeline PRIVATE tagd::kernels tagd::recording_output PkgConfig::Systemd)
