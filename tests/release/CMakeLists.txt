if(NOT TARGET tagd::opencv_aruco)
  set(without_aruco TAGD_WITHOUT_ARUCO=1)
endif()
foreach(name Replay Commands Daemon)
  string(TOLOWER ${name}_test.py script)
  add_test(NAME Release.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(Release.${name} PROPERTIES
    ENVIRONMENT "TAGD=$<TARGET_FILE:tagd>;${without_aruco}" TIMEOUT 600)
endforeach()

add_test(NAME Release.Library
  COMMAND ${PROJECT_SOURCE_DIR}/tests/install/example --build ${PROJECT_BINARY_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/library)
set_tests_properties(Release.Library PROPERTIES
  ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CUDA_VISIBLE_DEVICES=" TIMEOUT 600)

add_test(NAME Release.LaterVersionsServeARequestFor0.1
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION}
          -DVERSION_FILE=${PROJECT_BINARY_DIR}/install/tagd-config-version.cmake
          -P ${CMAKE_CURRENT_SOURCE_DIR}/version_test.cmake)
