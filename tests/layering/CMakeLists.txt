tagd_test(layering SOURCES includes_test.cc)
target_compile_definitions(layering_test PRIVATE TAGD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
