#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>

namespace tagd {

/// The size of each of tagd's own, by name, newest first. A folder that cannot be read has none.
std::map<std::string, std::uint64_t, std::greater<>> recordings_in(
    const std::filesystem::path& folder);

/// Makes a folder, and keeps other daemons from recording into it, and so from deleting there.
class FolderLock {
 public:
  /// Throws Error.
  explicit FolderLock(const std::filesystem::path& folder);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> folder_{nullptr, std::fclose};
};

/// Finishes those of tagd's own that a crash or a power loss has cut, newest first. What cannot be
/// finished is logged, and still replays.
void finish_cut_recordings(const std::filesystem::path& folder, const std::stop_token& stop);

/// False if only the newest is left, which it spares.
bool delete_oldest_recording(const std::filesystem::path& folder);

/// Deletes tagd's oldest recordings in the folder until the rest take at most
/// `keep_bytes`, and returns the path for the next. A recording is tagd's only if both its name and
/// its first bytes say so. Age goes by the number in the name, since the date may be 1970.
/// Throws Error.
std::filesystem::path make_room_for_recording(const std::filesystem::path& folder,
                                              std::int64_t keep_bytes);

}  // namespace tagd
