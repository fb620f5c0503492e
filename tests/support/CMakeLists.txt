find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

tagd_library(test_files encoders.cc files.cc http_client.cc websocket_client.cc)
target_include_directories(tagd_test_files PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tagd_test_files PRIVATE JPEG::JPEG PNG::PNG)

tagd_library(fake_camera fake_camera.cc fake_tegra.cc)
target_include_directories(tagd_fake_camera PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tagd_fake_camera PUBLIC tagd::kinds tagd::service tagd::test_files)

tagd_library(test_program program.cc)
target_include_directories(tagd_test_program PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(tagd_test_program PRIVATE TAGD_PROGRAM="$<TARGET_FILE:tagd>")
target_link_libraries(tagd_test_program PUBLIC tagd::formats tagd::test_files)
add_dependencies(tagd_test_program tagd)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)

tagd_library(synthetic_poses synthetic_poses.cc)
target_include_directories(tagd_synthetic_poses PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tagd_synthetic_poses PUBLIC tagd::pose PRIVATE Eigen3::Eigen)

find_package(Boost 1.74 REQUIRED)

tagd_library(fake_robot fake_robot.cc)
target_include_directories(tagd_fake_robot PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tagd_fake_robot PUBLIC tagd::networktables_output PRIVATE Boost::boost)
