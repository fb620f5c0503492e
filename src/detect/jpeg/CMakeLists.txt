tagd_library(jpeg header.cc huffman.cc packer.cc serial_decoder.cc)
