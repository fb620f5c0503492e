#pragma once

#include <filesystem>

#include "base/owned_file.h"
#include "formats/mcap/mcap_index.h"
#include "tagd/error.h"

namespace tagd {

class DiskFull : public Error {
 public:
  using Error::Error;
};

/// Only ever appends, so that a file that is cut anywhere has lost only the record at the cut.
/// Every failure throws Error, with the folder and the cause.
class McapWriter {
 public:
  /// The bytes that every file from this writer starts with.
  static std::string preamble();

  /// Gives a file that such a writer left unfinished its index and its end, or deletes it if it has
  /// no message. It leaves alone one that is finished, or is being written.
  static void finish_cut_file(const std::filesystem::path& path);

  /// Refuses a file that exists.
  explicit McapWriter(const std::filesystem::path& path);
  McapWriter(const McapWriter&) = delete;
  McapWriter& operator=(const McapWriter&) = delete;

  void write_metadata(std::string_view name, const McapMap& entries);
  void write_attachment(const Attachment& attachment, std::uint64_t time_ns);

  /// Adds it to the next chunk. Before a channel's first message, it declares the channel with this
  /// ROS 2 definition.
  void write_message(const McapMessage& message, std::string_view definition);

  /// Hands the messages since the last call to the kernel, as one chunk with a checksum. There they
  /// outlive the process.
  void flush();

  /// Waits until what was flushed outlives a power loss.
  void sync();

  /// Writes the summary and the footer. Nothing may follow.
  void finish();

  /// Whether the file has no name any more, so that whatever is written to it is lost.
  [[nodiscard]] bool is_deleted() const;

  /// The most that the file would take if it were finished now, and how much of that is in memory.
  [[nodiscard]] std::int64_t size_bytes() const { return offset_ + summary_bytes(); }
  [[nodiscard]] std::int64_t summary_bytes() const { return index_.most_ending_bytes(); }

 private:
  McapWriter(const std::filesystem::path& path, const char* mode);

  void go_past_whole_records();
  void write(std::string_view bytes);
  void write_record(McapRecord record);
  void check(bool is_done) const;

  std::filesystem::path path_;
  OwnedFile stream_;
  std::int64_t offset_ = 0;
  McapIndex index_;
  std::map<McapChannel, std::uint16_t> channel_ids_;  ///< Each one's schema has the same id.

  std::string chunk_;  ///< Room for its fields, and then its messages.
  std::uint64_t first_ns_ = 0;
  std::uint64_t last_ns_ = 0;
};

}  // namespace tagd
