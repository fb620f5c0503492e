find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

tagd_library(test_files encoders.cc files.cc)
target_include_directories(tagd_test_files PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tagd_test_files PRIVATE JPEG::JPEG PNG::PNG)
