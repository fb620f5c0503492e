#pragma once

#include <filesystem>

namespace tagd::benchmark {

/// Renders PGM frames into `folder`: usual/ has scenes at 1280 x 800 and 1080p, and special/ has
/// noise.pgm, with one tag pasted in, and 4k-8.pgm, 4k-50.pgm and 4k-500.pgm, with that many tags.
void write_own_frames(const std::filesystem::path& folder);

}  // namespace tagd::benchmark
