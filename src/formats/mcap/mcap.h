#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/bytes.h"

// The parts of https://mcap.dev/spec that the reader and the writer share.

namespace tagd {

inline constexpr std::string_view kMcapMagic = "\x89MCAP0\r\n";

/// An opcode, and the length of the content in 64 bits.
inline constexpr std::size_t kMcapRecordHeadBytes = 9;

/// What stands before a chunk's records, besides the name of their compression.
inline constexpr std::size_t kMcapChunkFieldsBytes = 40;

inline constexpr std::uint32_t kMcapNoChecksum = 0;

enum class McapOpcode : std::uint8_t {
  kNone = 0x00,  ///< Never written, but a power loss can leave zeros.
  kHeader = 0x01,
  kFooter = 0x02,
  kSchema = 0x03,
  kChannel = 0x04,
  kMessage = 0x05,
  kChunk = 0x06,
  kMessageIndex = 0x07,
  kChunkIndex = 0x08,
  kAttachment = 0x09,
  kAttachmentIndex = 0x0a,
  kStatistics = 0x0b,
  kMetadata = 0x0c,
  kMetadataIndex = 0x0d,
  kSummaryOffset = 0x0e,
  kDataEnd = 0x0f,
  kLoss = 0xd7,  ///< In the private range. It covers a damaged stretch, and starts with the mark.
};

inline constexpr std::string_view kMcapLossMark = "tagd:lost";

/// Of a record, and of a chunk once it is decompressed. The largest frame takes 192 MiB.
inline constexpr std::uint64_t kMaxMcapRecordBytes = 256 << 20;

/// Of all channel and metadata records together, which stay in memory.
inline constexpr std::uint64_t kMaxMcapDeclarationBytes = 16 << 20;

inline std::string mcap_record_head(McapOpcode opcode, std::size_t content_bytes) {
  return ByteWriter()
      .number<std::uint8_t>(static_cast<std::uint8_t>(opcode))
      .number<std::uint64_t>(content_bytes)
      .take();
}

inline std::string mcap_record(McapOpcode opcode, std::string_view content) {
  return mcap_record_head(opcode, content.size()).append(content);
}

struct McapRecord {
  McapOpcode opcode;
  std::string_view content;
  std::int64_t offset = 0;        ///< Of its head, in the file.
  std::string_view records = {};  ///< Of a chunk, decompressed.
  bool is_cut = false;            ///< Only a chunk can be.

  [[nodiscard]] std::int64_t size_bytes() const {
    return static_cast<std::int64_t>(kMcapRecordHeadBytes + content.size());
  }
};

/// The next of a chunk's records. Throws InputError.
inline McapRecord take_mcap_record(ByteReader& records) {
  const McapOpcode opcode{records.number<std::uint8_t>()};
  return {opcode, records.sized<std::uint64_t>()};
}

/// A part of a file cannot be read, and its reader goes on after it.
class LostStretch : public InputError {
 public:
  using InputError::InputError;
};

using McapMap = std::map<std::string, std::string>;

struct McapChannel {
  std::string topic;
  std::string type;      ///< The name of its schema.
  std::string encoding;  ///< Of its messages.
  McapMap metadata;

  auto operator<=>(const McapChannel&) const = default;
};

struct McapMessage {
  const McapChannel* channel;
  std::uint32_t sequence;
  std::uint64_t time_ns;
  std::string_view data;
};

/// A file inside the file.
struct Attachment {
  std::string name;
  std::string media_type;
  std::string bytes;
};

}  // namespace tagd
