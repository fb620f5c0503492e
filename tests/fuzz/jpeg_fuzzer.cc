// What tagd's own decoder reads, libjpeg must read too, and to the same pixels.

#include <cstdlib>
#include <cstring>

#include "detect/jpeg/serial_decoder.h"
#include "formats/image/image_readers.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tagd::jpeg::SerialDecoder decoder;
  tagd::FrameView ours;
  try {
    ours = decoder.decode({data, size});
  } catch (const tagd::InputError&) {
    return 0;
  }
  tagd::PixelPool pool;
  const tagd::Pixels pixels = tagd::decode_jpeg({data, size}, pool);
  const tagd::FrameView& theirs = pixels.view;
  if (ours.width != theirs.width || ours.height != theirs.height) std::abort();
  for (int y = 0; y < ours.height; ++y) {
    const auto row_of = [y](const tagd::FrameView& frame) {
      return static_cast<const std::uint8_t*>(frame.data) + y * frame.stride_bytes;
    };
    if (std::memcmp(row_of(ours), row_of(theirs), ours.width) != 0) std::abort();
  }
  return 0;
}
