#include "outputs/recording/recording_folder.h"

#include <sys/file.h>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "base/log.h"
#include "formats/mcap/mcap_writer.h"
#include "tagd/error.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "tagd-";
constexpr std::size_t kDigits = 8;

std::string name_of(std::uint64_t number) {
  const std::string digits = std::to_string(number);
  return std::string(kPrefix).append(kDigits - std::min(digits.size(), kDigits), '0') + digits +
         ".mcap";
}

std::optional<std::uint32_t> number_of(const std::string& name) {
  if (!name.starts_with(kPrefix)) return std::nullopt;
  std::uint32_t number = 0;
  std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), number);
  return name == name_of(number) ? std::optional(number) : std::nullopt;
}

/// Also true of one that a power loss cut off before its header was whole.
bool was_written_by_tagd(const fs::directory_entry& entry) {
  if (entry.is_symlink() || !entry.is_regular_file()) return false;
  const std::string preamble = McapWriter::preamble();
  std::ifstream file(entry.path(), std::ios::binary);
  std::string start(preamble.size(), '\0');
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return file.is_open() && preamble.starts_with(start);
}

}  // namespace

std::map<std::string, std::uint64_t, std::greater<>> recordings_in(const fs::path& folder) {
  std::map<std::string, std::uint64_t, std::greater<>> sizes;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!number_of(name) || !was_written_by_tagd(entry)) continue;
    const std::uint64_t size_bytes = entry.file_size(error);
    if (!error) sizes[name] = size_bytes;
  }
  return sizes;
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
  for (const auto& [name, size_bytes] : recordings_in(folder)) {
    if (stop.stop_requested()) return;
    try {
      McapWriter::finish_cut_file(folder / name);
    } catch (const Error& error) {
      log_warning("cannot finish the cut recording " + name + ": " + error.what());
    }
  }
} catch (const fs::filesystem_error&) {
  // The recorder reports a folder that cannot be used.
}

bool delete_oldest_recording(const fs::path& folder) {
  const auto recordings = recordings_in(folder);
  std::error_code ignored;
  return recordings.size() > 1 && fs::remove(folder / recordings.rbegin()->first, ignored);
}

fs::path make_room_for_recording(const fs::path& folder, std::int64_t keep_bytes) try {
  std::uint64_t last_number = 0;
  std::int64_t total_bytes = 0;
  std::map<std::uint32_t, std::int64_t> own_sizes;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::optional<std::uint32_t> number = number_of(entry.path().filename());
    if (!number) continue;
    last_number = std::max<std::uint64_t>(last_number, *number);
    if (!was_written_by_tagd(entry)) continue;
    total_bytes += own_sizes[*number] = static_cast<std::int64_t>(entry.file_size());
  }
  for (const auto& [number, size_bytes] : own_sizes) {
    if (total_bytes <= keep_bytes) break;
    fs::remove(folder / name_of(number));
    total_bytes -= size_bytes;
  }
  return folder / name_of(last_number + 1);
} catch (const fs::filesystem_error& error) {
  throw Error("cannot write to " + folder.string() + ": " + error.code().message());
}

}  // namespace tagd
