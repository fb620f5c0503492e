#pragma once

#include <cstdio>
#include <optional>

#include "base/bytes.h"
#include "formats/mcap/mcap.h"

namespace tagd {

/// Reads messages in the order of the file, and needs no index. A file that is cut off ends
/// quietly after its last whole message.
class McapReader {
 public:
  /// Of a record, and of a chunk once it is decompressed. The largest frame takes 192 MiB.
  static constexpr std::uint64_t kMaxRecordBytes = 256 << 20;
  /// Of all channel and metadata records together, which stay in memory.
  static constexpr std::uint64_t kMaxDeclarationBytes = 16 << 20;

  /// The stream is at its start, and outlives the reader. Throws InputError.
  McapReader(std::FILE* stream, std::int64_t size_bytes);

  /// The message lasts until the next call. Throws InputError; do not read on after that.
  std::optional<McapMessage> next();

  /// The metadata records so far, by name.
  [[nodiscard]] const std::map<std::string, McapMap>& metadata() const { return metadata_; }

 private:
  struct Record {
    McapOpcode opcode;
    std::string_view content;
  };

  std::optional<Record> next_in_file();
  std::optional<Record> next_in_chunk();
  void read(std::uint64_t count_bytes);
  void require_only_zeros_left();
  void open_chunk(ByteReader fields, bool is_cut);
  void declare(const Record& record);
  [[nodiscard]] McapMessage parse_message(ByteReader fields) const;

  std::FILE* stream_;
  std::uint64_t unread_bytes_;
  std::string buffer_;
  std::string chunk_;
  std::string_view rest_of_chunk_;
  bool is_chunk_cut_ = false;
  std::uint64_t declared_bytes_ = 0;
  std::map<std::uint16_t, std::string> schema_names_;
  std::map<std::uint16_t, McapChannel> channels_;
  std::map<std::string, McapMap> metadata_;
};

}  // namespace tagd
