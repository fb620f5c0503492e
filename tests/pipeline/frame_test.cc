#include <gmock/gmock.h>

#include "base/bytes.h"
#include "draw/image.h"
#include "pipeline/frame.h"
#include "tests/support/encoders.h"

namespace tagd {
namespace {

TEST(FrameBuffer, DecodesAJpegOnlyOnDemandAndOnlyOnce) {
  int allocations = 0;
  PixelPool pool([&](std::size_t size_bytes) {
    ++allocations;
    return allocate_on_heap(size_bytes);
  });
  const std::string jpeg = encode_jpeg(GrayImage::filled(16, 8, 90));
  const FrameBuffer buffer({.bytes = as_bytes(jpeg), .compression = Compression::kJpeg}, pool);
  EXPECT_EQ(as_text(buffer.jpeg()), jpeg);
  EXPECT_EQ(allocations, 0);

  EXPECT_THAT(buffer.on_host(pool).bytes(), testing::Each(90));
  EXPECT_EQ(buffer.on_host(pool).view.width, 16);
  EXPECT_EQ(allocations, 1);
}

TEST(FrameBuffer, ACorruptJpegFailsWhoeverAsksForItsPixels) {
  PixelPool pool;
  const FrameBuffer buffer(
      {.bytes = as_bytes("\xff\xd8 no more"), .compression = Compression::kJpeg}, pool);
  EXPECT_THROW(buffer.on_host(pool), InputError);
  EXPECT_THROW(buffer.on_host(pool), InputError);
}

}  // namespace

}  // namespace tagd
