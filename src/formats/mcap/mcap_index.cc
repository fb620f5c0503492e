#include "formats/mcap/mcap_index.h"

namespace tagd {
namespace {

using enum McapOpcode;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;

/// More than the statistics' fixed fields, the summary's offsets and the footer take.
constexpr std::int64_t kFixedEndingBytes = 320;

}  // namespace

void McapIndex::Span::include(uint64_t time_ns) {
  start_ns = std::min(start_ns, time_ns);
  end_ns = std::max(end_ns, time_ns);
}

std::string McapIndex::add(const McapRecord& record) {
  if (record.opcode == kChunk) return add_chunk(record);
  if (record.opcode == kMessage) count_message(ByteReader(record.content));
  if (record.opcode == kAttachment) add_attachment(record);
  if (record.opcode == kSchema || record.opcode == kChannel)
    summarize(record.opcode, record.content);
  if (record.opcode == kMetadata) {
    ByteWriter fields;
    fields.number<uint64_t>(record.offset).number<uint64_t>(record.size_bytes());
    summarize(kMetadataIndex, fields.sized(ByteReader(record.content).sized()).take());
  }
  return {};
}

/// Returns its channel and its time.
std::pair<uint16_t, uint64_t> McapIndex::count_message(ByteReader fields) {
  const auto channel = fields.number<uint16_t>();
  fields.number<uint32_t>();  // Its sequence number.
  const auto time_ns = fields.number<uint64_t>();
  ++message_counts_[channel];
  span_.include(time_ns);
  return {channel, time_ns};
}

std::string McapIndex::add_chunk(const McapRecord& chunk) {
  std::map<uint16_t, ByteWriter> entries;
  for (ByteReader records(chunk.records); !records.rest().empty();) {
    const uint64_t offset = chunk.records.size() - records.rest().size();
    const McapRecord record = take_mcap_record(records);
    if (record.opcode != kMessage) throw InputError("a chunk holds more than messages");
    const auto [channel, time_ns] = count_message(ByteReader(record.content));
    entries[channel].number<uint64_t>(time_ns).number<uint64_t>(offset);
  }
  std::string indexes;
  ByteWriter offsets;
  for (auto& [channel, list] : entries) {
    offsets.number<uint16_t>(channel);
    offsets.number<uint64_t>(chunk.offset + chunk.size_bytes() + indexes.size());
    indexes += mcap_record(kMessageIndex,
                           ByteWriter().number<uint16_t>(channel).sized(list.take()).take());
  }

  ByteReader own(chunk.content);
  ByteWriter fields;
  fields.raw(own.raw(2 * sizeof(uint64_t)));  // The times of its first and last messages.
  fields.number<uint64_t>(chunk.offset).number<uint64_t>(chunk.size_bytes());
  fields.sized(offsets.take()).number<uint64_t>(indexes.size());
  own.raw(sizeof(uint64_t) + sizeof(uint32_t));
  fields.sized(own.sized());
  fields.number<uint64_t>(own.number<uint64_t>()).number<uint64_t>(chunk.records.size());
  summarize(kChunkIndex, fields.take());
  return indexes;
}

void McapIndex::add_attachment(const McapRecord& attachment) {
  ByteReader own(attachment.content);
  const std::string_view times = own.raw(2 * sizeof(uint64_t));
  const std::string_view name = own.sized();
  const std::string_view media_type = own.sized();
  ByteWriter fields;
  fields.number<uint64_t>(attachment.offset).number<uint64_t>(attachment.size_bytes()).raw(times);
  fields.number<uint64_t>(own.number<uint64_t>()).sized(name).sized(media_type);
  summarize(kAttachmentIndex, fields.take());
}

void McapIndex::summarize(McapOpcode opcode, std::string_view content) {
  Group& group = groups_[opcode];
  ++group.count;
  group.records += mcap_record(opcode, content);
}

std::string McapIndex::statistics() const {
  const auto count_of = [&](McapOpcode opcode) {
    return groups_.contains(opcode) ? groups_.at(opcode).count : 0;
  };
  uint64_t total = 0;
  ByteWriter counts;
  for (const auto& [channel, count] : message_counts_) {
    total += count;
    counts.number<uint16_t>(channel).number<uint64_t>(count);
  }
  ByteWriter fields;
  fields.number<uint64_t>(total).number<uint16_t>(count_of(kSchema));
  for (const McapOpcode opcode : {kChannel, kAttachmentIndex, kMetadataIndex, kChunkIndex})
    fields.number<uint32_t>(count_of(opcode));
  fields.number<uint64_t>(std::min(span_.start_ns, span_.end_ns)).number<uint64_t>(span_.end_ns);
  return mcap_record(kStatistics, fields.sized(counts.take()).take());
}

std::string McapIndex::ending(std::int64_t offset) const {
  std::string bytes = mcap_record(kDataEnd, ByteWriter().number<uint32_t>(kMcapNoChecksum).take());
  const uint64_t summary_start = offset + bytes.size();
  std::string offsets;
  const auto append_group = [&](McapOpcode opcode, const std::string& records) {
    ByteWriter fields;
    fields.number<std::uint8_t>(static_cast<std::uint8_t>(opcode));
    fields.number<uint64_t>(offset + bytes.size()).number<uint64_t>(records.size());
    offsets += mcap_record(kSummaryOffset, fields.take());
    bytes += records;
  };
  for (const auto& [opcode, group] : groups_) append_group(opcode, group.records);
  append_group(kStatistics, statistics());

  ByteWriter footer;
  footer.number<uint64_t>(summary_start).number<uint64_t>(offset + bytes.size());
  footer.number<uint32_t>(kMcapNoChecksum);
  return bytes.append(offsets).append(mcap_record(kFooter, footer.take())).append(kMcapMagic);
}

std::int64_t McapIndex::most_ending_bytes() const {
  std::size_t total = message_counts_.size() * (sizeof(uint16_t) + sizeof(uint64_t));
  for (const auto& [opcode, group] : groups_) total += group.records.size();
  return kFixedEndingBytes + static_cast<std::int64_t>(total);
}

}  // namespace tagd
