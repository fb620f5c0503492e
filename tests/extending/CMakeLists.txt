# The program again, with the two lines that docs/internals/extending.md tells its reader to add.
tagd_source(${PROJECT_SOURCE_DIR}/docs/example/card)
tagd_output(${PROJECT_SOURCE_DIR}/docs/example/logbook)
tagd_registry(extended_kinds)

add_executable(tagd_extended ${PROJECT_SOURCE_DIR}/src/cli/main.cc)
tagd_configure(tagd_extended)
target_link_libraries(tagd_extended PRIVATE tagd::cli tagd::extended_kinds)

tagd_test(extending SOURCES extending_test.cc LIBRARIES tagd::test_program)
target_compile_definitions(extending_test PRIVATE
  TAGD_EXTENDED="$<TARGET_FILE:tagd_extended>" TAGD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(extending_test tagd_extended)
