#pragma once

#include "formats/mcap/mcap.h"

namespace tagd {

/// Makes the indexes and the summary that let other programs seek in a file, from its records.
class McapIndex {
 public:
  /// Takes the outermost records in order, and returns the message indexes that must follow a
  /// chunk. Throws InputError for a malformed record.
  std::string add(const McapRecord& record);

  /// All that follows the last record, which ends at that offset.
  [[nodiscard]] std::string ending(std::int64_t offset) const;

  /// At least the size of that.
  [[nodiscard]] std::int64_t most_ending_bytes() const;

  [[nodiscard]] bool has_messages() const { return !message_counts_.empty(); }

 private:
  struct Span {
    std::uint64_t start_ns = UINT64_MAX;
    std::uint64_t end_ns = 0;

    void include(std::uint64_t time_ns);
  };

  struct Group {
    std::uint32_t count = 0;
    std::string records;
  };

  std::pair<std::uint16_t, std::uint64_t> count_message(ByteReader fields);
  std::string add_chunk(const McapRecord& chunk);
  void add_attachment(const McapRecord& attachment);
  void summarize(McapOpcode opcode, std::string_view content);
  [[nodiscard]] std::string statistics() const;

  std::map<McapOpcode, Group> groups_;
  std::map<std::uint16_t, std::uint64_t> message_counts_;  ///< By channel.
  Span span_;
};

}  // namespace tagd
