// What tagd's own decoder reads, libjpeg must read too, and to the same pixels.

#include <cstring>

#include "detect/jpeg/serial_decoder.h"
#include "formats/image/image_readers.h"
#include "tests/fuzz/fuzzer.h"

void tagd::fuzz(std::string_view input) {
  jpeg::SerialDecoder decoder;
  const FrameView ours = decoder.decode(as_bytes(input));
  PixelPool pool;
  Pixels pixels;
  require(accepts([&] { pixels = decode_jpeg(as_bytes(input), pool); }));
  const FrameView& theirs = pixels.view;
  require(ours.width == theirs.width && ours.height == theirs.height);
  for (int y = 0; y < ours.height; ++y) {
    const auto row_of = [y](const FrameView& frame) {
      return static_cast<const std::uint8_t*>(frame.data) + y * frame.stride_bytes;
    };
    require(std::memcmp(row_of(ours), row_of(theirs), ours.width) == 0);
  }
}
