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

  tagd::FramePool pool([size](std::size_t frame_bytes) {
    if (!TAGD_IS_COMPRESSED && frame_bytes > size) std::abort();
    if (frame_bytes > kMaxFrameBytes) throw tagd::InputError("too large");
    return tagd::allocate_on_heap(frame_bytes);
  });
  const auto source = tagd::open_paths({"/proc/self/fd/" + std::to_string(file)}, pool);
  while (const auto frame = tagd::next_readable(*source, [](const tagd::InputError&) {})) {
    pixel_sum = std::accumulate(frame->bytes().begin(), frame->bytes().end(), 0U);
  }
  return 0;
}
