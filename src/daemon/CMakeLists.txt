find_package(Threads REQUIRED)

tagd_library(daemon camera_poser.cc pipeline.cc stop_signals.cc timed_search.cc)
target_link_libraries(tagd_daemon PUBLIC tagd::pose tagd::render tagd::capture tagd::detector tagd::publish Threads::Threads)
