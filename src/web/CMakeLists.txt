find_package(Boost 1.74 REQUIRED)
find_package(Threads REQUIRED)

tagd_library(web access.cc channel.cc http_server.cc listen_address.cc routes.cc)
target_link_libraries(tagd_web PUBLIC tagd::status PRIVATE Boost::boost Threads::Threads)
# ThreadSanitizer does not model Asio's fences, and GCC warns of each.
if(TAGD_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tagd_web PRIVATE -Wno-tsan)
endif()
