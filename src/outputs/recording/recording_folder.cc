#include "outputs/recording/recording_folder.h"

#include <sys/file.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/log.h"
#include "base/replace_file.h"
#include "base/system/machine.h"
#include "formats/mcap/mcap_writer.h"
#include "tagd/error.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

fs::path protection_of(fs::path recording) { return recording += ".protected"; }

/// Also true of one that a power loss cut off before its header was whole.
bool was_written_by_tagd(const fs::directory_entry& entry) {
  if (entry.is_symlink() || !entry.is_regular_file()) return false;
  const std::string preamble = McapWriter::preamble();
  std::ifstream file(entry.path(), std::ios::binary);
  std::string start(preamble.size(), '\0');
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return file.is_open() && preamble.starts_with(start);
}

std::vector<StoredRecording> in_order_of_deletion(std::vector<StoredRecording> recordings) {
  std::erase_if(recordings, std::mem_fn(&StoredRecording::is_protected));
  std::ranges::sort(recordings, {}, [](const StoredRecording& recording) {
    return std::pair(recording.name.match.has_value(), recording.name.number);
  });
  return recordings;
}

std::int64_t size_of(const std::vector<StoredRecording>& recordings) {
  std::int64_t total_bytes = 0;
  for (const StoredRecording& recording : recordings) total_bytes += recording.size_bytes;
  return total_bytes;
}

/// Whether the newest recording is an earlier part of that match, and is protected.
bool is_protected_so_far(const std::vector<StoredRecording>& recordings,
                         const std::optional<Match>& match) {
  if (!match || recordings.empty()) return false;
  const StoredRecording& newest = recordings.front();
  return newest.is_protected &&
         newest.file_name == to_string(RecordingName{newest.name.number, match});
}

/// Also of files that only have such a name.
std::uint64_t last_number_in(const fs::path& folder) {
  std::uint64_t last = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (const auto name = parse_recording_name(entry.path().filename()))
      last = std::max(last, name->number);
  }
  return last;
}

}  // namespace

std::vector<StoredRecording> recordings_in(const fs::path& folder) {
  std::vector<StoredRecording> recordings;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string file_name = entry.path().filename();
    const std::optional<RecordingName> name = parse_recording_name(file_name);
    if (!name || !was_written_by_tagd(entry)) continue;
    const bool is_protected = exists(protection_of(entry), error);
    const auto size_bytes = static_cast<std::int64_t>(entry.file_size(error));
    if (!error) recordings.push_back({file_name, *name, size_bytes, is_protected});
  }
  std::ranges::sort(recordings, std::greater(), &StoredRecording::file_name);
  return recordings;
}

void set_protected(const fs::path& recording, bool is_protected) try {
  if (is_protected) return replace_file(protection_of(recording), "");
  fs::remove(protection_of(recording));
} catch (const std::system_error& error) {
  throw Error("cannot write to " + recording.parent_path().string() + ": " +
              error.code().message());
}

FolderLock::FolderLock(const fs::path& folder) {
  const std::string context = "cannot write to " + folder.string() + ": ";
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(context + error.message());
  folder_.reset(std::fopen(folder.c_str(), "re"));
  // Some network file systems have no locks, and that must not stop a recording.
  if (folder_ && flock(fileno(folder_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Error(context + "another tagd records there; give each a folder of its own");
}

void finish_cut_recordings(const fs::path& folder, const std::stop_token& stop) try {
  for (const StoredRecording& recording : recordings_in(folder)) {
    if (stop.stop_requested()) return;
    try {
      McapWriter::finish_cut_file(folder / recording.file_name);
    } catch (const Error& error) {
      log_warning("cannot finish the cut recording " + recording.file_name + ": " + error.what());
    }
  }
} catch (const fs::filesystem_error&) {
  // The recorder reports a folder that cannot be used.
}

bool delete_a_recording(const fs::path& folder, bool is_for_match) {
  std::vector<StoredRecording> recordings = recordings_in(folder);
  if (!recordings.empty()) recordings.erase(recordings.begin());
  recordings = in_order_of_deletion(std::move(recordings));
  if (recordings.empty() || (recordings.front().name.match && !is_for_match)) return false;
  std::error_code ignored;
  return fs::remove(folder / recordings.front().file_name, ignored);
}

fs::path make_room_for_recording(const fs::path& folder, std::int64_t keep_bytes,
                                 std::int64_t file_bytes, const std::optional<Match>& match) try {
  const fs::path next = folder / to_string(RecordingName{last_number_in(folder) + 1, match});
  const std::vector<StoredRecording> all = recordings_in(folder);
  const std::vector<StoredRecording> deletable = in_order_of_deletion(all);
  std::int64_t total_bytes = size_of(all);
  if (total_bytes - size_of(deletable) > keep_bytes) {
    throw Error("the protected recordings in " + folder.string() +
                " leave no room for another; move or unprotect some, or raise max_total_mb");
  }
  for (const StoredRecording& recording : deletable) {
    const bool is_in_the_way =
        match && !recording.name.match && std::cmp_less(fs::space(folder).available, file_bytes);
    if (total_bytes <= keep_bytes && !is_in_the_way) break;
    fs::remove(folder / recording.file_name);
    total_bytes -= recording.size_bytes;
  }
  // Also if it is not, since a user may have moved an earlier one of that name away.
  set_protected(next, is_protected_so_far(all, match));
  return next;
} catch (const fs::filesystem_error& error) {
  throw Error("cannot write to " + folder.string() + ": " + error.code().message());
}

std::int64_t room_for_matches(const fs::path& folder, std::int64_t keep_bytes) {
  std::int64_t spare_bytes = 0;
  for (const StoredRecording& recording : recordings_in(folder)) {
    if (recording.is_protected || recording.name.match) {
      keep_bytes -= recording.size_bytes;
    } else {
      spare_bytes += recording.size_bytes;
    }
  }
  // The folder is made only with its first recording.
  const fs::path place = nearest_existing(folder);
  std::error_code error;
  const fs::space_info disk = fs::space(place, error);
  if (error || access(place.c_str(), W_OK) != 0) return 0;
  return std::clamp<std::int64_t>(keep_bytes, 0,
                                  spare_bytes + static_cast<std::int64_t>(disk.available));
}

}  // namespace tagd
