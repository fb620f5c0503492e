#include "formats/mcap/mcap_reader.h"

#include <zlib.h>

#include <utility>

#include "formats/mcap/decompress.h"

namespace tagd {
namespace {

using enum McapOpcode;

/// Far above any real name. Each channel keeps a copy of its schema's.
constexpr std::size_t kMaxSchemaNameBytes = 256;

/// A cut chunk with less than this holds no message.
constexpr std::uint64_t kChunkFieldsBytes = 48;

McapMap parse_map(std::string_view bytes) {
  McapMap map;
  for (ByteReader entries(bytes); !entries.rest().empty();) {
    const std::string key(entries.sized());
    map[key] = entries.sized();
  }
  return map;
}

bool is_declaration(McapOpcode opcode) {
  return opcode == kSchema || opcode == kChannel || opcode == kMetadata;
}

void check_size(std::uint64_t size_bytes) {
  if (size_bytes <= McapReader::kMaxRecordBytes) return;
  throw InputError("a record is larger than " + std::to_string(McapReader::kMaxRecordBytes >> 20) +
                   " MiB");
}

}  // namespace

McapReader::McapReader(std::FILE* stream, std::int64_t size_bytes)
    : stream_(stream), unread_bytes_(size_bytes) {
  read(std::min<std::uint64_t>(kMcapMagic.size(), unread_bytes_));
  if (buffer_ != kMcapMagic) throw InputError("not an MCAP file of version 0");
}

std::optional<McapMessage> McapReader::next() {
  while (true) {
    std::optional<Record> record = next_in_chunk();
    if (!record) record = next_in_file();
    if (!record) return std::nullopt;
    if (record->opcode == kMessage) return parse_message(ByteReader(record->content));
    if (is_declaration(record->opcode)) declare(*record);
  }
}

std::optional<McapReader::Record> McapReader::next_in_file() {
  if (unread_bytes_ < kMcapRecordHeadBytes) return std::nullopt;
  read(kMcapRecordHeadBytes);
  ByteReader head(buffer_);
  const McapOpcode opcode{head.number<std::uint8_t>()};
  const auto length = head.number<std::uint64_t>();
  const bool is_cut = length > unread_bytes_;
  if (opcode == kNone) require_only_zeros_left();
  if (opcode == kNone || opcode == kDataEnd || opcode == kFooter ||
      (is_cut && (opcode != kChunk || unread_bytes_ < kChunkFieldsBytes))) {
    unread_bytes_ = 0;
    return std::nullopt;
  }
  if (opcode != kMessage && opcode != kChunk && !is_declaration(opcode)) {
    fseeko(stream_, static_cast<off_t>(length), SEEK_CUR);
    unread_bytes_ -= length;
    return Record{opcode, {}};
  }
  read(std::min(length, unread_bytes_));
  if (opcode == kChunk) open_chunk(ByteReader(buffer_), is_cut);
  return Record{opcode, buffer_};
}

std::optional<McapReader::Record> McapReader::next_in_chunk() {
  if (rest_of_chunk_.empty()) return std::nullopt;
  ByteReader fields(std::exchange(rest_of_chunk_, {}));
  try {
    const Record record = {McapOpcode{fields.number<std::uint8_t>()},
                           fields.sized<std::uint64_t>()};
    rest_of_chunk_ = fields.rest();
    return record;
  } catch (const InputError&) {
    if (!is_chunk_cut_) throw;
    return std::nullopt;
  }
}

/// The caller has checked that the file holds this much.
void McapReader::read(std::uint64_t count_bytes) {
  check_size(count_bytes);
  buffer_.resize(count_bytes);
  if (std::fread(buffer_.data(), 1, count_bytes, stream_) != count_bytes) {
    throw InputError("the file cannot be read");
  }
  unread_bytes_ -= count_bytes;
}

/// A power loss leaves zeros at the end. Anywhere else they hide where the next record starts.
void McapReader::require_only_zeros_left() {
  constexpr std::uint64_t kStepBytes = 1 << 20;
  const std::uint64_t lost_bytes = unread_bytes_ + kMcapRecordHeadBytes;
  while (unread_bytes_ > 0) {
    read(std::min(unread_bytes_, kStepBytes));
    if (buffer_.find_first_not_of('\0') == std::string::npos) continue;
    throw InputError("a stretch is zeroed, so its last " + std::to_string(lost_bytes) +
                     " bytes are lost");
  }
}

void McapReader::open_chunk(ByteReader fields, bool is_cut) {
  fields.raw(2 * sizeof(std::uint64_t));  // The times of its first and last messages.
  const auto size_bytes = fields.number<std::uint64_t>();
  const auto checksum = fields.number<std::uint32_t>();
  const std::string_view method = fields.sized();
  const auto stored_bytes = fields.number<std::uint64_t>();
  check_size(size_bytes);
  chunk_ = decompress(method, is_cut ? fields.rest() : fields.raw(stored_bytes), size_bytes);
  const bool is_intact =
      chunk_.size() == size_bytes &&
      (checksum == 0 || checksum == crc32_z(0, as_bytes(chunk_).data(), chunk_.size()));
  if (!is_cut && !is_intact) throw InputError("a chunk is damaged: its size or checksum is wrong");
  rest_of_chunk_ = chunk_;
  is_chunk_cut_ = is_cut;
}

void McapReader::declare(const Record& record) {
  ByteReader fields(record.content);
  if (record.opcode == kSchema) {
    const auto id = fields.number<std::uint16_t>();
    schema_names_.try_emplace(id, fields.sized().substr(0, kMaxSchemaNameBytes));
    return;
  }
  // A writer may repeat a channel in each chunk.
  if (record.opcode == kChannel && channels_.contains(ByteReader(fields).number<std::uint16_t>())) {
    return;
  }
  declared_bytes_ += record.content.size();
  if (declared_bytes_ > kMaxDeclarationBytes) throw InputError("it declares too many channels");
  if (record.opcode == kMetadata) {
    const std::string name(fields.sized());
    metadata_[name] = parse_map(fields.sized());
    return;
  }
  McapChannel& channel = channels_[fields.number<std::uint16_t>()];
  channel.type = schema_names_[fields.number<std::uint16_t>()];
  channel.topic = fields.sized();
  channel.encoding = fields.sized();
  channel.metadata = parse_map(fields.sized());
}

McapMessage McapReader::parse_message(ByteReader fields) const {
  const auto channel = channels_.find(fields.number<std::uint16_t>());
  if (channel == channels_.end()) throw InputError("a message comes before its channel");
  const auto sequence = fields.number<std::uint32_t>();
  const auto log_time_ns = fields.number<std::uint64_t>();
  fields.number<std::uint64_t>();  // When it was published.
  return {&channel->second, sequence, log_time_ns, fields.rest()};
}

}  // namespace tagd
