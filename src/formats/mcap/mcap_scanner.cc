#include "formats/mcap/mcap_scanner.h"

#include <zlib.h>

#include <utility>

#include "formats/mcap/decompress.h"

namespace tagd {
namespace {

using enum McapOpcode;
using namespace std::string_view_literals;

constexpr std::uint64_t kMessageFieldsBytes = 22;
constexpr std::int64_t kSearchStepBytes = 64 << 10;
constexpr std::size_t kTelltaleBytes = 64;

/// What is wrong with one record.
class Damage : public InputError {
 public:
  using InputError::InputError;
};

void check_size(std::uint64_t size_bytes) {
  if (size_bytes <= kMaxMcapRecordBytes) return;
  throw InputError("a record is larger than " + std::to_string(kMaxMcapRecordBytes >> 20) + " MiB");
}

// No picture is likely to pass either test. Each takes the first kTelltaleBytes.

bool looks_like_a_chunk(ByteReader fields) {
  const auto length = fields.number<std::uint64_t>();
  fields.raw(3 * sizeof(std::uint64_t) + sizeof(std::uint32_t));
  const auto name_bytes = fields.number<std::uint32_t>();
  if (name_bytes > "zstd"sv.size() || length <= kMcapChunkFieldsBytes + name_bytes) return false;
  fields.raw(name_bytes);
  return fields.number<std::uint64_t>() == length - kMcapChunkFieldsBytes - name_bytes;
}

bool looks_like_a_message(ByteReader fields) {
  const auto length = fields.number<std::uint64_t>();
  const bool has_channel = fields.number<std::uint16_t>() != 0;
  fields.raw(kMessageFieldsBytes - sizeof(std::uint16_t));
  return has_channel && length > kMessageFieldsBytes && length <= kMaxMcapRecordBytes &&
         fields.rest().starts_with("\0\1\0\0"sv);  // As CDR does.
}

}  // namespace

bool is_mcap_finished(const InputFile& file) {
  const std::int64_t last = file.size_bytes() - std::ssize(kMcapMagic);
  return last > 0 && file.peek(last, kMcapMagic.size()) == kMcapMagic;
}

std::optional<std::int64_t> find_mcap_summary(const InputFile& file) {
  constexpr std::int64_t kFooterFieldsBytes = 20;
  const std::int64_t footer = file.size_bytes() - std::ssize(kMcapMagic) - kFooterFieldsBytes;
  if (footer < 0 || !is_mcap_finished(file)) return std::nullopt;
  const auto start = ByteReader(file.peek(footer, sizeof(std::int64_t))).number<std::int64_t>();
  if (start <= 0 || start >= footer) return std::nullopt;
  const McapOpcode first{ByteReader(file.peek(start, 1)).number<std::uint8_t>()};
  const bool is_summary =
      first >= kSchema && first <= kSummaryOffset && first != kMessage && first != kChunk;
  return is_summary ? std::optional(start) : std::nullopt;
}

McapScanner::McapScanner(const InputFile& file, std::int64_t position)
    : file_(file), position_(position) {
  if (file.peek(0, kMcapMagic.size()) != kMcapMagic)
    throw InputError("not an MCAP file of version 0");
}

void McapScanner::seek(std::int64_t offset) {
  position_ = find_record(offset).value_or(file_.size_bytes());
}

void McapScanner::skip_messages(std::int64_t until) {
  while (position_ < until) {
    const std::string head = file_.peek(position_, kMcapRecordHeadBytes);
    if (head.size() < kMcapRecordHeadBytes) return;
    ByteReader fields(head);
    const McapOpcode opcode{fields.number<std::uint8_t>()};
    const auto length = fields.number<std::uint64_t>();
    if (opcode != kChunk && opcode != kMessage && opcode != kMessageIndex) return;
    if (length > kMaxMcapRecordBytes) return;
    has_chunks_ |= opcode == kChunk;
    position_ += static_cast<std::int64_t>(kMcapRecordHeadBytes + length);
  }
}

std::optional<McapRecord> McapScanner::next() {
  const std::int64_t start = position_;
  try {
    return read_record();
  } catch (const Damage& damage) {
    const bool is_power_loss = has_only_zeros(position_ - 1);
    position_ = find_record(start + 1).value_or(file_.size_bytes());
    if (is_power_loss) return std::nullopt;
    throw LostStretch(damage.what() + (", so " + std::to_string(position_ - start)) +
                      " bytes are lost from byte " + std::to_string(start) + " on");
  }
}

std::optional<McapRecord> McapScanner::read_record() {
  const std::string head = file_.peek(position_, kMcapRecordHeadBytes);
  const std::int64_t left = file_.size_bytes() - position_ - std::int64_t{kMcapRecordHeadBytes};
  if (left < 0) return std::nullopt;
  ByteReader fields(head);
  McapRecord record = {McapOpcode{fields.number<std::uint8_t>()}, {}, position_};
  const auto length = fields.number<std::uint64_t>();
  if (record.opcode == kDataEnd || record.opcode == kFooter) return std::nullopt;

  position_ += kMcapRecordHeadBytes;
  if (record.opcode == kNone || (record.opcode == kMessage && length < kMessageFieldsBytes))
    throw Damage("a stretch is zeroed");
  record.is_cut = std::cmp_greater(length, left);
  if (record.is_cut && is_mcap_finished(file_)) throw Damage("a record's length is damaged");
  const std::int64_t size_bytes = record.is_cut ? left : static_cast<std::int64_t>(length);
  const std::int64_t start = std::exchange(position_, position_ + size_bytes);
  const bool has_messages = record.opcode == kChunk && std::cmp_greater(left, kTelltaleBytes);
  if (record.is_cut && !has_messages) return std::nullopt;

  if (record.opcode == kAttachment && length > kMaxMcapRecordBytes) return McapRecord{kNone, {}};
  check_size(size_bytes);
  record.content = content_ = file_.peek(start, size_bytes);
  if (record.opcode == kChunk) open_chunk(record);
  if (record.opcode == kLoss && record.content.starts_with(kMcapLossMark))
    throw Damage("a stretch was damaged");
  return record;
}

void McapScanner::open_chunk(McapRecord& chunk) {
  if (chunk.content.size() < kMcapChunkFieldsBytes) throw Damage("a chunk is damaged");
  has_chunks_ = true;
  ByteReader fields(chunk.content);
  fields.raw(2 * sizeof(std::uint64_t));  // The times of its first and last messages.
  const auto size_bytes = fields.number<std::uint64_t>();
  const auto checksum = fields.number<std::uint32_t>();
  const std::string_view method = fields.sized();
  const auto stored_bytes = fields.number<std::uint64_t>();
  check_size(size_bytes);
  if (!method.empty() && method != "zstd" && method != "lz4")
    throw InputError("a chunk is compressed with neither zstd nor lz4");
  try {
    chunk.records = fields.rest().substr(0, stored_bytes);
    if (!method.empty()) chunk.records = unpacked_ = decompress(method, chunk.records, size_bytes);
  } catch (const InputError& error) {
    throw Damage(error.what());
  }
  const auto bytes = as_bytes(chunk.records);
  const bool is_intact = stored_bytes == fields.rest().size() && bytes.size() == size_bytes &&
                         (checksum == 0 || checksum == crc32_z(0, bytes.data(), bytes.size()));
  if (!chunk.is_cut && !is_intact) throw Damage("a chunk is damaged or zeroed");
}

/// Among chunks it looks for no message, since one that it found would be from a damaged chunk.
std::optional<std::int64_t> McapScanner::find_record(std::int64_t from) const {
  const McapOpcode wanted = has_chunks_ ? kChunk : kMessage;
  for (; from < file_.size_bytes(); from += kSearchStepBytes) {
    const std::string bytes = file_.peek(from, kSearchStepBytes + kTelltaleBytes);
    for (std::size_t at = 0; at + kTelltaleBytes < bytes.size(); ++at) {
      const McapOpcode opcode{static_cast<std::uint8_t>(bytes[at])};
      if (opcode != kChunk && opcode != wanted) continue;
      const ByteReader fields(std::string_view(bytes).substr(at + 1));
      if (opcode == kChunk ? looks_like_a_chunk(fields) : looks_like_a_message(fields))
        return from + static_cast<std::int64_t>(at);
    }
  }
  return std::nullopt;
}

bool McapScanner::has_only_zeros(std::int64_t from) const {
  for (; from < file_.size_bytes(); from += kSearchStepBytes) {
    if (file_.peek(from, kSearchStepBytes).find_first_not_of('\0') != std::string::npos)
      return false;
  }
  return true;
}

}  // namespace tagd
