#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace tagd {

/// The size of each of tagd's own, by name, newest first. A folder that cannot be read has none.
std::map<std::string, std::uint64_t, std::greater<>> recordings_in(
    const std::filesystem::path& folder);

/// Makes the folder, deletes tagd's oldest recordings in it until the rest take at most
/// `keep_bytes`, and returns the path for the next. A recording is tagd's only if both its name and
/// its first bytes say so. Age goes by the number in the name, since the date may be 1970.
/// Throws Error.
std::filesystem::path make_room_for_recording(const std::filesystem::path& folder,
                                              std::int64_t keep_bytes);

}  // namespace tagd
