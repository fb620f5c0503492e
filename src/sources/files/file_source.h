#pragma once

#include <filesystem>
#include <memory>

#include "pipeline/frame.h"

namespace tagd {

/// The frames of a video, or the one frame of an image. Every InputError, from here or from the
/// source, starts with the path, and after one the source is at its end, unless only one picture of
/// a recording was bad. `topic` picks from a recording: a topic, a camera's name, or empty for all.
std::unique_ptr<FrameSource> open_file(const std::filesystem::path& path, FramePool& pool,
                                       const std::string& topic = {});

/// An image, or the first frame of a video, on the heap. Throws InputError as open_file does.
Frame read_image(const std::filesystem::path& path);

}  // namespace tagd
