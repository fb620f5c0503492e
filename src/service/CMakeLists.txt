find_package(Boost 1.74 REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(PNG REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(System REQUIRED IMPORTED_TARGET
  gstreamer-app-1.0 gstreamer-video-1.0 liblz4 libsystemd libzstd)

file(GLOB page_files CONFIGURE_DEPENDS dashboard/page/*)
set(literals "")
foreach(path IN LISTS page_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND literals "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@literals@" @ONLY)

# These folders still include one another, so they are one library.
file(GLOB_RECURSE sources ../base/*.cc ../formats/*.cc ../outputs/*.cc ../pipeline/*.cc
     ../sources/*.cc *.cc)
list(FILTER sources EXCLUDE REGEX "/document/|/calibration/|/layout/|/without_")
tagd_library(daemon ${sources})
foreach(name capture publish record)
  add_library(tagd::${name} ALIAS tagd_daemon)
endforeach()
target_include_directories(tagd_daemon PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tagd_daemon PRIVATE TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_daemon
  PUBLIC tagd::detector tagd::draw tagd::pose
  PRIVATE Boost::boost JPEG::JPEG nlohmann_json::nlohmann_json PkgConfig::System PNG::PNG
          spdlog::spdlog tagd::opencv_io yaml-cpp ZLIB::ZLIB)
