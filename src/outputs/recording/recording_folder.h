#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "outputs/recording/recording_name.h"

namespace tagd {

struct StoredRecording {
  std::string file_name;
  RecordingName name;
  std::int64_t size_bytes;
  bool is_protected;
};

/// tagd's own, newest first. A recording is tagd's only if both its name and its first bytes say
/// so. Age goes by the number in the name, since the date may be 1970. A folder that cannot be read
/// has none.
std::vector<StoredRecording> recordings_in(const std::filesystem::path& folder);

/// A protected recording is never deleted. An empty file beside it marks it. Throws Error.
void set_protected(const std::filesystem::path& recording, bool is_protected);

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

// Recordings are deleted oldest first, but matches only once no other is left.

/// False if none may go. It spares the newest, and only a match may push out another.
bool delete_a_recording(const std::filesystem::path& folder, bool is_for_match);

/// Deletes tagd's recordings in the folder until the rest take at most `keep_bytes`, and returns
/// the path for the next. For a match it also frees `file_bytes` of the disk, as far as that costs
/// no other match, since a full disk would cut it in two. Throws Error, also if the protected ones
/// alone take more than `keep_bytes`.
std::filesystem::path make_room_for_recording(const std::filesystem::path& folder,
                                              std::int64_t keep_bytes, std::int64_t file_bytes,
                                              const std::optional<Match>& match);

/// How much more can be recorded before that, or a full disk, would cost a match or stop it.
std::int64_t room_for_matches(const std::filesystem::path& folder, std::int64_t keep_bytes);

}  // namespace tagd
