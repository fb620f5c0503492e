#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

// The parts of https://mcap.dev/spec that the reader and the writer share.

namespace tagd {

inline constexpr std::string_view kMcapMagic = "\x89MCAP0\r\n";

/// An opcode, and the length of the content in 64 bits.
inline constexpr std::size_t kMcapRecordHeadBytes = 9;

enum class McapOpcode : std::uint8_t {
  kNone = 0x00,  ///< Never written, but a power loss can leave zeros.
  kHeader = 0x01,
  kFooter = 0x02,
  kSchema = 0x03,
  kChannel = 0x04,
  kMessage = 0x05,
  kChunk = 0x06,
  kAttachment = 0x09,
  kMetadata = 0x0c,
  kDataEnd = 0x0f,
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
