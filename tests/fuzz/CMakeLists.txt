# tagd_fuzzer(NAME SOURCE LIBRARIES...) makes NAME_fuzzer, which tools/test --fuzz runs on the seeds
# that fuzz_seeds writes into a folder of that NAME.
add_custom_target(fuzzers)
function(tagd_fuzzer name source)
  add_executable(${name}_fuzzer fuzzer.cc ${source})
  tagd_configure(${name}_fuzzer)
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN} -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

foreach(format mjpeg pgm recording y4m)
  tagd_fuzzer(${format} file_fuzzer.cc tagd::kinds)
endforeach()
target_compile_definitions(mjpeg_fuzzer PRIVATE TAGD_MAGIC="\\377\\330" TAGD_IS_COMPRESSED=true)
target_compile_definitions(pgm_fuzzer PRIVATE TAGD_MAGIC="P5" TAGD_IS_COMPRESSED=false)
target_compile_definitions(y4m_fuzzer PRIVATE TAGD_MAGIC="YUV4MPEG2" TAGD_IS_COMPRESSED=false)
target_compile_definitions(recording_fuzzer PRIVATE TAGD_MAGIC="\\211MCAP" TAGD_IS_COMPRESSED=true)

pkg_check_modules(Compressors REQUIRED IMPORTED_TARGET liblz4 libzstd)
add_executable(fuzz_seeds seeds.cc)
tagd_configure(fuzz_seeds)
target_include_directories(fuzz_seeds PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_seeds PRIVATE
  tagd::kinds tagd::test_files PkgConfig::Compressors)
add_dependencies(fuzzers fuzz_seeds)

foreach(format camera_info cut_recording jpeg odometry ros_topic)
  tagd_fuzzer(${format} ${format}_fuzzer.cc tagd::formats tagd::test_files)
endforeach()

tagd_fuzzer(pose_files pose_files_fuzzer.cc tagd::pose)
file(COPY ../formats/samples/ DESTINATION ${PROJECT_BINARY_DIR}/corpus/pose_files)

foreach(texts http mavlink nt_values peer_json review settings short_texts)
  tagd_fuzzer(${texts} ${texts}_fuzzer.cc tagd::kinds tagd::review tagd::service tagd::test_files)
endforeach()

# With its own copy of the sources, since the fuzzers are built without OpenCV's formats.
find_package(TIFF REQUIRED)
tagd_fuzzer(tiff tiff_fuzzer.cc tagd::base TIFF::TIFF)
foreach(source image/tiff.cc pixels.cc raw_pixels.cc)
  target_sources(tiff_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/src/formats/${source})
endforeach()
