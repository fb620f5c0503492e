// Reads files that start with TAGD_MAGIC, in the way that `tagd detect` does.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <numeric>

#include "base/bytes.h"
#include "pipeline/playlist.h"

namespace {

/// A compressed picture may rightly be far larger than its file, but decoding that teaches nothing.
constexpr std::size_t kMaxFrameBytes = 1 << 18;

volatile unsigned pixel_sum;

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (!tagd::as_text({data, size}).starts_with(TAGD_MAGIC)) return 0;
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();

  tagd::PixelPool pool([size](std::size_t frame_bytes) {
    if (!TAGD_IS_COMPRESSED && frame_bytes > size) std::abort();
    if (frame_bytes > kMaxFrameBytes) throw tagd::InputError("too large");
    return tagd::allocate_on_heap(frame_bytes);
  });
  // Twice, so that a file that cannot be opened is an error of `next`, and the runs are counted.
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  tagd::Playlist playlist({.name = "", .files = {path, path}}, pool);
  while (true) {
    try {
      const std::optional<tagd::Frame> frame = playlist.next();
      if (!frame) return 0;
      const std::span<std::uint8_t> bytes = frame->buffer->on_host(pool).bytes();
      pixel_sum = std::accumulate(bytes.begin(), bytes.end(), 0U);
    } catch (const tagd::InputError&) {
      // As most should be.
    }
  }
}
