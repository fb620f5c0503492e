cmake_minimum_required(VERSION 3.22)
project(tagd_example LANGUAGES CXX)

if(TAGD_URL)
  # Builds the library from a git repository. -DTAGD_POSE=ON adds tagd::pose.
  include(FetchContent)
  FetchContent_Declare(tagd GIT_REPOSITORY ${TAGD_URL} GIT_TAG ${TAGD_COMMIT})
  FetchContent_MakeAvailable(tagd)
else()
  find_package(tagd 0.1 REQUIRED OPTIONAL_COMPONENTS pose)
endif()
find_package(JPEG REQUIRED)

add_executable(find_tags find_tags.cc)
target_link_libraries(find_tags PRIVATE tagd::detector JPEG::JPEG)

if(TARGET tagd::pose)
  add_executable(locate_tags locate_tags.cc)
  target_link_libraries(locate_tags PRIVATE tagd::detector tagd::pose JPEG::JPEG)
endif()
