#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string_view>

namespace tagd {

/// Makes the file, or replaces it, so that even a power loss leaves either the old or the new one
/// whole. A link keeps pointing to it. Throws std::system_error, and then leaves all as it was.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// The same for what `write` puts into a draft. Whatever that throws also leaves all as it was.
void replace_file(const std::filesystem::path& path, const std::function<void(std::FILE*)>& write);

/// Throws std::system_error.
void write_all(std::string_view bytes, std::FILE* file);

/// Has the files that were made or deleted in it outlast a power loss, where the file system can.
void sync_folder(const std::filesystem::path& folder);

}  // namespace tagd
