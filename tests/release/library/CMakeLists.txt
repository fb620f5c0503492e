cmake_minimum_required(VERSION 3.22)
project(tagd_release_user LANGUAGES CXX)

find_package(tagd 0.1 REQUIRED COMPONENTS pose)

add_executable(user aggregates.cc functions.cc)
target_link_libraries(user PRIVATE tagd::detector tagd::pose)

enable_testing()
add_test(NAME user COMMAND user WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/../data)
