#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "formats/pixels.h"
#include "tests/fuzz/fuzzer.h"

namespace tagd {

/// The path of a file that holds these bytes until the next call.
inline std::string file_in_memory(std::string_view bytes) {
  static const int kFile = memfd_create("input", 0);
  require(ftruncate(kFile, 0) == 0 && pwrite(kFile, bytes.data(), bytes.size(), 0) >= 0);
  return "/proc/self/fd/" + std::to_string(kFile);
}

/// A compressed picture may rightly be far larger than its file, but decoding that teaches nothing.
inline auto allocate_if_small(std::size_t frame_bytes) {
  if (frame_bytes > 1 << 18) throw InputError("too large");
  return allocate_on_heap(frame_bytes);
}

}  // namespace tagd
