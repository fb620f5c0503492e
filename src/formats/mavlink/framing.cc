#include "formats/mavlink/framing.h"

#include <map>

#include "base/bytes.h"

namespace tagd::mavlink {
namespace {

constexpr std::uint8_t kVersion1 = 0xfe;
constexpr std::uint8_t kVersion2 = 0xfd;
constexpr std::size_t kMaxPayloadBytes = 255;
constexpr std::size_t kChecksumBytes = 2;
constexpr std::size_t kSignatureBytes = 13;
constexpr std::uint8_t kIsSigned = 1;

/// The checksum also takes in a byte that stands for the message's definition.
const std::map<std::uint32_t, char> kDefinitionBytes = {{0, 50},       {30, 39},     {31, '\xf6'},
                                                        {32, '\xb9'},  {76, '\x98'}, {111, 34},
                                                        {149, '\xc8'}, {331, 91}};

/// CRC-16/MCRF4XX.
std::uint16_t checksum_of(std::string_view bytes, std::uint32_t id) {
  std::uint16_t sum = 0xffff;
  for (const char byte : std::string(bytes) + kDefinitionBytes.at(id)) {
    sum ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) sum = (sum >> 1) ^ ((sum & 1) != 0 ? 0x8408 : 0);
  }
  return sum;
}

bool starts_a_packet(std::uint8_t byte) { return byte == kVersion1 || byte == kVersion2; }

struct Header {
  std::size_t size_bytes;
  std::size_t payload_bytes;
  std::uint8_t required_features;
  Address sender;
  std::uint32_t id;

  [[nodiscard]] std::size_t packet_bytes() const {
    return size_bytes + payload_bytes + kChecksumBytes +
           (required_features == kIsSigned ? kSignatureBytes : 0);
  }
};

/// Nothing while it is not whole.
std::optional<Header> header_of(std::span<const std::uint8_t> at) {
  if (at[0] == kVersion1 && at.size() >= 6) return Header{6, at[1], 0, {at[3], at[4]}, at[5]};
  if (at.size() < 10) return std::nullopt;
  return Header{10,
                at[1],
                at[2],
                {at[5], at[6]},
                static_cast<std::uint32_t>(at[7] | at[8] << 8 | at[9] << 16)};
}

}  // namespace

std::string to_packet(const Message& message, std::uint8_t sequence) {
  const auto id = static_cast<std::uint16_t>(message.id);
  const std::size_t kept_bytes =
      std::max<std::size_t>(message.payload.find_last_not_of('\0') + 1, 1);
  ByteWriter packet;
  packet.number<std::uint8_t>(kept_bytes).number<std::uint16_t>(0).number<std::uint8_t>(sequence);
  packet.number<std::uint8_t>(message.sender.system).number<std::uint8_t>(message.sender.component);
  packet.number<std::uint16_t>(id).number<std::uint8_t>(0).raw(
      message.payload.substr(0, kept_bytes));
  const std::string summed = packet.take();
  return ByteWriter()
      .number<std::uint8_t>(kVersion2)
      .raw(summed)
      .number<std::uint16_t>(checksum_of(summed, id))
      .take();
}

std::optional<Message> PacketReader::next() {
  while (start_ < bytes_.size()) {
    const std::string_view rest = std::string_view(bytes_).substr(start_);
    if (!starts_a_packet(rest[0])) {
      skip_garbage(1);
      continue;
    }
    const std::optional<Header> header = header_of(as_bytes(rest));
    const bool is_possible = !header || header->required_features <= kIsSigned;
    if (!header || (is_possible && rest.size() < header->packet_bytes())) break;

    // The checksum of an unknown message cannot be tested, but what follows it can.
    const bool is_known = kDefinitionBytes.contains(header->id);
    const std::size_t end = header->size_bytes + header->payload_bytes;
    const bool is_whole =
        is_possible && (is_known ? ByteReader(rest.substr(end)).number<std::uint16_t>() ==
                                       checksum_of(rest.substr(1, end - 1), header->id)
                                 : rest.size() == header->packet_bytes() ||
                                       starts_a_packet(rest[header->packet_bytes()]));
    if (!is_whole) {
      skip_garbage(1);
      continue;
    }
    start_ += header->packet_bytes();
    is_in_garbage_ = false;
    if (!is_known) continue;
    std::string payload(rest.substr(header->size_bytes, header->payload_bytes));
    payload.resize(kMaxPayloadBytes);
    return Message{static_cast<MessageId>(header->id), std::move(payload), header->sender};
  }
  return std::nullopt;
}

void PacketReader::cut_off() {
  if (start_ < bytes_.size() || bytes_.empty()) skip_garbage(bytes_.size() - start_);
  is_in_garbage_ = false;
}

void PacketReader::skip_garbage(std::size_t count_bytes) {
  start_ += count_bytes;
  if (!std::exchange(is_in_garbage_, true)) ++malformed_;
}

}  // namespace tagd::mavlink
