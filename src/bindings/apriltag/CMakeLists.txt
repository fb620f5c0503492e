add_library(tagd_apriltag SHARED preload.cc real_library.cc stand_in.cc)
tagd_configure(tagd_apriltag)
target_link_libraries(tagd_apriltag PRIVATE tagd::detector ${CMAKE_DL_LIBS})

# Its program may have a tagd or a CUDA runtime of its own.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(tagd_apriltag PRIVATE LINKER:--version-script=${exports})
set_target_properties(tagd_apriltag PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
