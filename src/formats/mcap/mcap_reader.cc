#include "formats/mcap/mcap_reader.h"

#include <utility>

namespace tagd {
namespace {

using enum McapOpcode;

/// Far above any real name. Each channel keeps a copy of its schema's.
constexpr std::size_t kMaxSchemaNameBytes = 256;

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

}  // namespace

std::optional<McapMessage> McapReader::next() {
  while (true) {
    std::optional<McapRecord> record = next_in_chunk();
    if (!record) record = next_in_file();
    if (!record) return std::nullopt;
    if (record->opcode == kAttachment) keep_attachment(ByteReader(record->content));
    if (is_declaration(record->opcode)) declare(*record);
    if (record->opcode != kMessage) continue;
    if (const auto message = parse_message(ByteReader(record->content))) return message;
  }
}

void McapReader::seek(std::int64_t offset) {
  if (!skipped_) skipped_.emplace(file_, scanner_.position());
  rest_of_chunk_ = {};
  scanner_.seek(offset);
}

std::optional<McapRecord> McapReader::next_in_file() try {
  const std::optional<McapRecord> record = scanner_.next();
  if (!record) return std::nullopt;
  record_offset_ = record->offset;
  rest_of_chunk_ = record->records;
  is_chunk_cut_ = record->is_cut;
  return record;
} catch (const LostStretch&) {
  has_lost_records_ = true;
  declare_from_summary();
  throw;
}

std::optional<McapRecord> McapReader::next_in_chunk() try {
  if (rest_of_chunk_.empty()) return std::nullopt;
  ByteReader records(std::exchange(rest_of_chunk_, {}));
  const McapRecord record = take_mcap_record(records);
  if (record.opcode == kNone || (record.opcode == kMessage && record.content.empty()))
    throw InputError("zeros");
  rest_of_chunk_ = records.rest();
  return record;
} catch (const InputError&) {
  if (is_chunk_cut_) return std::nullopt;
  has_lost_records_ = true;
  declare_from_summary();
  throw LostStretch("a chunk without a checksum is damaged or zeroed, so its rest is lost");
}

/// Nothing if its channel may have been declared in a stretch that was lost.
std::optional<McapMessage> McapReader::parse_message(ByteReader fields) {
  const auto id = fields.number<std::uint16_t>();
  if (skipped_ && !channels_.contains(id)) look_back_for_channel(id);
  const auto channel = channels_.find(id);
  if (channel == channels_.end()) {
    if (std::exchange(has_lost_records_, true)) return std::nullopt;
    throw LostStretch("a message comes before its channel, and is lost");
  }
  const auto sequence = fields.number<std::uint32_t>();
  const auto log_time_ns = fields.number<std::uint64_t>();
  fields.number<std::uint64_t>();  // When it was published.
  return McapMessage{&channel->second, sequence, log_time_ns, fields.rest()};
}

void McapReader::keep_attachment(ByteReader fields) {
  if (fields.rest().size() > kMaxAttachmentBytes) return;
  ++attachments_passed_;
  fields.raw(2 * sizeof(std::uint64_t));  // Its times.
  const std::string name(fields.sized());
  fields.sized();  // Its media type.
  if (attachments_.size() < kMaxAttachments || attachments_.contains(name))
    attachments_[name] = fields.sized<std::uint64_t>();
}

void McapReader::declare(const McapRecord& record) {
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
  if (declared_bytes_ > kMaxMcapDeclarationBytes) throw InputError("it declares too many channels");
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

/// A finished file repeats its schemas and channels there, which makes up for any that were lost.
void McapReader::declare_from_summary() try {
  if (std::exchange(has_read_summary_, true)) return;
  const std::optional<std::int64_t> start = find_mcap_summary(file_);
  if (!start) return;
  McapScanner summary(file_, *start);
  bool has_channels = false;
  while (const std::optional<McapRecord> record = summary.next()) {
    // Its records are grouped by their kind, and the index of the chunks may take megabytes.
    if (has_channels && record->opcode == kChunkIndex) return;
    has_channels |= record->opcode == kChannel;
    if (is_declaration(record->opcode)) declare(*record);
  }
} catch (const InputError&) {
  // Then those channels stay lost.
}

void McapReader::look_back_for_channel(std::uint16_t id) {
  declare_from_summary();
  while (!channels_.contains(id)) {
    skipped_->skip_messages(record_offset_);
    if (skipped_->position() >= record_offset_) return;
    try {
      const std::optional<McapRecord> record = skipped_->next();
      if (!record) return;
      if (is_declaration(record->opcode)) declare(*record);
    } catch (const LostStretch&) {
      continue;
    }
  }
}

}  // namespace tagd
