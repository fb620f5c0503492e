#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "formats/mcap/mcap.h"
#include "tagd/error.h"

namespace tagd {

class DiskFull : public Error {
 public:
  using Error::Error;
};

/// Writes plain records, with no chunks and no index, so that a file that is cut anywhere has lost
/// only the record at the cut. Every failure throws Error, with the folder and the cause.
class McapWriter {
 public:
  /// The bytes that every file from this writer starts with.
  static std::string preamble();

  /// Refuses a file that exists.
  explicit McapWriter(const std::filesystem::path& path);
  McapWriter(const McapWriter&) = delete;
  McapWriter& operator=(const McapWriter&) = delete;

  void write_metadata(std::string_view name, const McapMap& entries);
  void write_attachment(const Attachment& attachment, std::uint64_t time_ns);

  /// Before a channel's first message, it declares the channel with this ROS 2 definition.
  void write_message(const McapMessage& message, std::string_view definition);

  /// Hands what was written to the kernel, where it outlives the process.
  void flush();

  /// Waits until what was flushed outlives a power loss.
  void sync();

  /// Writes the footer. Nothing may follow.
  void finish();

  /// Whether the file has no name any more, so that whatever is written to it is lost.
  [[nodiscard]] bool is_deleted() const;

  [[nodiscard]] std::int64_t size_bytes() const { return size_bytes_; }

 private:
  void write(std::string_view bytes);
  void write_record(McapOpcode opcode, std::string_view fields, std::string_view data = {});
  void check(bool is_done) const;

  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> stream_;
  std::int64_t size_bytes_ = 0;
  std::map<McapChannel, std::uint16_t> channel_ids_;  ///< Each one's schema has the same id.
};

}  // namespace tagd
