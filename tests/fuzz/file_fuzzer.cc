// Reads files that start with TAGD_MAGIC, in the way that `tagd detect` does.

#include <numeric>

#include "pipeline/playlist.h"
#include "tests/fuzz/frame_files.h"

namespace {

volatile unsigned pixel_sum;

}  // namespace

void tagd::fuzz(std::string_view input) {
  if (!input.starts_with(TAGD_MAGIC)) return;
  PixelPool pool([&](std::size_t frame_bytes) {
    require(TAGD_IS_COMPRESSED || frame_bytes <= input.size());
    return allocate_if_small(frame_bytes);
  });
  // Twice, so that a file that cannot be opened is an error of `next`, and the runs are counted.
  const std::string path = file_in_memory(input);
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
