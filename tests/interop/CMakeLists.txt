add_subdirectory(fastdds)

# peer_test(NAME SCRIPT REQUIREMENTS): tools/test installs the Python packages, and then leaves a
# copy of their list beside them. Without them the test is listed as skipped.
function(peer_test name script requirements)
  add_test(NAME Interop.${name}
    COMMAND sh -c [[test -e "$0/$1" || exit 77; exec "$0/bin/python" "$2"]]
            ${PROJECT_SOURCE_DIR}/build-peers ${requirements} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(Interop.${name} PROPERTIES
    ENVIRONMENT "TAGD=$<TARGET_FILE:tagd>;CUDA_VISIBLE_DEVICES=;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/release"
    SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

peer_test(Mcap mcap_test.py requirements.txt)
peer_test(Mavlink mavlink_test.py requirements.txt)
peer_test(Ros2 ros2_test.py requirements.txt)
peer_test(Wpilib wpilib_test.py wpilib-requirements.txt)
peer_test(MatchDay match_day_test.py wpilib-requirements.txt)
peer_test(ServerRestarts restart_test.py wpilib-requirements.txt)
