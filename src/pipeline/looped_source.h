#pragma once

#include <filesystem>
#include <memory>

#include "pipeline/frame.h"

namespace tagd {

/// A file or a folder, as open_path reads it, again and again. A lap with an error is the last.
std::unique_ptr<FrameSource> open_looped(const std::filesystem::path& path, FramePool& pool,
                                         const std::string& topic = {});

}  // namespace tagd
