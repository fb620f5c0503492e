#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "pipeline/frame.h"

namespace tagd {

/// A file, as open_file reads it, or a folder's images and videos in the byte order of their names.
/// Subfolders, hidden files and files with other extensions are passed over. Throws InputError for
/// a folder that cannot be listed or has nothing to read.
std::unique_ptr<FrameSource> open_path(const std::filesystem::path& path, FramePool& pool,
                                       const std::string& topic = {});

/// Files and folders one after another. Each is opened in its turn, so that a bad one is an error
/// of `next`, and the others are still read.
std::unique_ptr<FrameSource> open_paths(std::vector<std::filesystem::path> paths, FramePool& pool,
                                        const std::string& topic = {});

}  // namespace tagd
