find_package(ZLIB REQUIRED)
pkg_check_modules(Decompressors REQUIRED IMPORTED_TARGET liblz4 libzstd)

tagd_library(record
  decompress.cc mcap_reader.cc mcap_writer.cc recorder.cc recording_folder.cc ros_messages.cc)
target_compile_definitions(tagd_record PRIVATE TAGD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagd_record PRIVATE tagd::status PkgConfig::Decompressors ZLIB::ZLIB)
