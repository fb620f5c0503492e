# tools/test installs the Python packages there. Without them the test is listed as skipped.
add_test(NAME Interop.Mcap
  COMMAND sh -c [[test -e "$0/installed" || exit 77; exec "$0/bin/python" "$@"]]
          ${PROJECT_SOURCE_DIR}/build-peers ${CMAKE_CURRENT_SOURCE_DIR}/mcap_test.py)
set_tests_properties(Interop.Mcap PROPERTIES
  ENVIRONMENT "TAGD=$<TARGET_FILE:tagd>;CUDA_VISIBLE_DEVICES=" SKIP_RETURN_CODE 77 TIMEOUT 600)
