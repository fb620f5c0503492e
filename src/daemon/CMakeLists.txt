find_package(Threads REQUIRED)

tagd_library(daemon pipeline.cc stop_signals.cc timed_search.cc)
target_link_libraries(tagd_daemon PUBLIC tagd::capture tagd::detector tagd::publish Threads::Threads)
