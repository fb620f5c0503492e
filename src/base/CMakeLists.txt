find_package(Boost 1.74 REQUIRED)
find_package(JPEG REQUIRED)
find_package(Threads REQUIRED)

# The page's files become string literals for page.cc, which is rebuilt only if one has changed.
file(GLOB page_files CONFIGURE_DEPENDS page/*.css page/*.html page/*.js page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
set(literals "")
foreach(path IN LISTS page_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND literals "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@literals@" @ONLY)

tagd_library(web
  access.cc channel.cc http_server.cc listen_address.cc page.cc picture.cc picture_quality.cc
  routes.cc)
target_include_directories(tagd_web PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tagd_web
  PUBLIC tagd::status PRIVATE Boost::boost JPEG::JPEG Threads::Threads)
# ThreadSanitizer does not model Asio's fences, and GCC warns of each.
if(TAGD_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tagd_web PRIVATE -Wno-tsan)
endif()
