# A program that knows only libapriltag. Under a sanitizer, the runtime must be loaded first.
if(TAGD_PRELOAD AND NOT TAGD_SANITIZE)
  add_executable(apriltag_user apriltag_user.cc)
  tagd_configure(apriltag_user)
  target_link_libraries(apriltag_user PRIVATE ${APRILTAG_LIBRARY})
  tagd_test(preload SOURCES preload_test.cc LIBRARIES tagd::draw tagd::test_program)
  add_dependencies(preload_test apriltag_user tagd_apriltag)
  target_compile_definitions(preload_test PRIVATE
    TAGD_USER="$<TARGET_FILE:apriltag_user>" TAGD_PRELOAD="$<TARGET_FILE:tagd_apriltag>")
endif()

# Without the package, which tools/test builds where it can install nanobind, it is listed as skipped.
foreach(name package peers)
  add_test(NAME Python.${name}
    COMMAND sh -c [[test "$0" = 1 || exit 77; exec "$1" "$2"]] $<BOOL:${TAGD_PYTHON}>
            ${PROJECT_SOURCE_DIR}/build-peers/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(Python.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "TAGD=$<TARGET_FILE:tagd>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endforeach()
