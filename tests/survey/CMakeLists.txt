tagd_test(survey SOURCES command_test.cc hand_held_test.cc robot_test.cc
          LIBRARIES tagd::survey tagd::test_program)
