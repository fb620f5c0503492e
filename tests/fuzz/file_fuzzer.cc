// Reads files that start with TAGD_MAGIC, in the way that `tagd detect` does.

#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

#include "pipeline/playlist.h"
#include "tests/fuzz/fuzzer.h"

namespace {

/// A compressed picture may rightly be far larger than its file, but decoding that teaches nothing.
constexpr std::size_t kMaxFrameBytes = 1 << 18;

volatile unsigned pixel_sum;

}  // namespace

void tagd::fuzz(std::string_view input) {
  if (!input.starts_with(TAGD_MAGIC)) return;
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, input.data(), input.size(), 0) >= 0);

  PixelPool pool([&](std::size_t frame_bytes) {
    require(TAGD_IS_COMPRESSED || frame_bytes <= input.size());
    if (frame_bytes > kMaxFrameBytes) throw InputError("too large");
    return allocate_on_heap(frame_bytes);
  });
  // Twice, so that a file that cannot be opened is an error of `next`, and the runs are counted.
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  Playlist playlist({.name = "", .files = {path, path}}, pool);
  for (bool has_ended = false; !has_ended;) {
    accepts([&] {
      const std::optional<Frame> frame = playlist.next();
      has_ended = !frame;
      if (has_ended) return;
      const std::span<std::uint8_t> bytes = frame->buffer->on_host(pool).bytes();
      pixel_sum = std::accumulate(bytes.begin(), bytes.end(), 0U);
    });
  }
}
