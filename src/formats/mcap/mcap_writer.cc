#include "formats/mcap/mcap_writer.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

#include "formats/mcap/mcap_scanner.h"

namespace tagd {
namespace {

using enum McapOpcode;

std::string encode(const McapMap& map) {
  ByteWriter entries;
  for (const auto& [key, value] : map) entries.sized(key).sized(value);
  return entries.take();
}

/// Nothing at the end.
std::optional<McapRecord> next_whole_record(McapScanner& scanner) {
  while (true) {
    try {
      const std::optional<McapRecord> record = scanner.next();
      return record && !record->is_cut ? record : std::nullopt;
    } catch (const LostStretch&) {
      // The next record's offset shows the gap.
    }
  }
}

}  // namespace

std::string McapWriter::preamble() {
  return std::string(kMcapMagic) +
         mcap_record(kHeader, ByteWriter().sized("ros2").sized("tagd").take());
}

McapWriter::McapWriter(const std::filesystem::path& path, const char* mode)
    : path_(path), stream_(std::fopen(path.c_str(), mode)) {
  check(stream_ != nullptr);
}

McapWriter::McapWriter(const std::filesystem::path& path) : McapWriter(path, "wbxe") {
  flock(fileno(stream_.get()), LOCK_EX);  // Some network file systems have no locks.
  write(preamble());
}

void McapWriter::finish_cut_file(const std::filesystem::path& path) {
  std::error_code ignored;
  const bool has_records = file_size(path, ignored) > preamble().size();
  if (ignored || (has_records && is_mcap_finished(InputFile(path)))) return;
  McapWriter writer(path, "r+be");
  const int descriptor = fileno(writer.stream_.get());
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return;
  if (file_size(path, ignored) > preamble().size()) writer.go_past_whole_records();
  if (!writer.index_.has_messages()) {
    remove(path, ignored);
    return;
  }
  writer.check(fseeko(writer.stream_.get(), writer.offset_, SEEK_SET) == 0 &&
               ftruncate(descriptor, writer.offset_) == 0);
  writer.finish();
  writer.sync();
}

/// On the way it mends the message indexes, and marks each damaged stretch as a record that other
/// programs pass over.
void McapWriter::go_past_whole_records() {
  const InputFile file(path_);
  const auto overwrite = [&](const std::string& bytes) {
    if (file.peek(offset_, bytes.size()) == bytes) return;
    check(pwrite(fileno(stream_.get()), bytes.data(), bytes.size(), offset_) == std::ssize(bytes));
  };
  offset_ = kMcapMagic.size();
  McapScanner scanner(file);
  while (const std::optional<McapRecord> record = next_whole_record(scanner)) {
    if (record->offset < offset_) continue;
    if (const std::size_t gap_bytes = record->offset - offset_; gap_bytes > 0) {
      if (gap_bytes < kMcapRecordHeadBytes + kMcapLossMark.size())
        throw InputError("its records overlap");
      overwrite(mcap_record_head(kLoss, gap_bytes - kMcapRecordHeadBytes).append(kMcapLossMark));
    }
    const std::string indexes = index_.add(*record);
    offset_ = record->offset + record->size_bytes();
    overwrite(indexes);
    offset_ += std::ssize(indexes);
  }
}

void McapWriter::write_metadata(std::string_view name, const McapMap& entries) {
  write_record({kMetadata, ByteWriter().sized(name).sized(encode(entries)).take()});
}

void McapWriter::write_attachment(const Attachment& attachment, std::uint64_t time_ns) {
  ByteWriter fields;
  fields.number<std::uint64_t>(time_ns).number<std::uint64_t>(time_ns);
  fields.sized(attachment.name).sized(attachment.media_type);
  fields.sized<std::uint64_t>(attachment.bytes).number<std::uint32_t>(kMcapNoChecksum);
  write_record({kAttachment, fields.take()});
}

void McapWriter::write_message(const McapMessage& message, std::string_view definition) {
  const McapChannel& channel = *message.channel;
  const auto [entry, is_new] = channel_ids_.try_emplace(channel, channel_ids_.size() + 1);
  const std::uint16_t id = entry->second;
  if (is_new) {
    ByteWriter schema;
    schema.number<std::uint16_t>(id).sized(channel.type).sized("ros2msg").sized(definition);
    write_record({kSchema, schema.take()});
    ByteWriter fields;
    fields.number<std::uint16_t>(id).number<std::uint16_t>(id);
    fields.sized(channel.topic).sized(channel.encoding).sized(encode(channel.metadata));
    write_record({kChannel, fields.take()});
  }
  if (chunk_.empty()) {
    chunk_.resize(kMcapChunkFieldsBytes);
    first_ns_ = last_ns_ = message.time_ns;
  }
  first_ns_ = std::min(first_ns_, message.time_ns);
  last_ns_ = std::max(last_ns_, message.time_ns);
  ByteWriter fields;
  fields.number<std::uint16_t>(id).number<std::uint32_t>(message.sequence);
  fields.number<std::uint64_t>(message.time_ns).number<std::uint64_t>(message.time_ns);
  const std::string head = fields.take();
  chunk_ += mcap_record_head(kMessage, head.size() + message.data.size());
  chunk_.append(head).append(message.data);
}

void McapWriter::flush() {
  if (!chunk_.empty()) {
    const std::string_view records = std::string_view(chunk_).substr(kMcapChunkFieldsBytes);
    ByteWriter fields;
    fields.number<std::uint64_t>(first_ns_).number<std::uint64_t>(last_ns_);
    fields.number<std::uint64_t>(records.size());
    fields.number<std::uint32_t>(crc32_z(0, as_bytes(records).data(), records.size()));
    fields.sized("").number<std::uint64_t>(records.size());
    std::ranges::copy(fields.take(), chunk_.begin());
    write_record({.opcode = kChunk, .content = chunk_, .records = records});
    chunk_.clear();
  }
  check(std::fflush(stream_.get()) == 0);
}

void McapWriter::sync() { check(fdatasync(fileno(stream_.get())) == 0); }

void McapWriter::finish() {
  flush();
  write(index_.ending(offset_));
  flush();
}

bool McapWriter::is_deleted() const {
  struct stat facts = {};
  return fstat(fileno(stream_.get()), &facts) == 0 && facts.st_nlink == 0;
}

void McapWriter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  check(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
  offset_ += std::ssize(bytes);
}

void McapWriter::write_record(McapRecord record) {
  record.offset = offset_;
  write(mcap_record_head(record.opcode, record.content.size()));
  write(record.content);
  write(index_.add(record));
}

void McapWriter::check(bool is_done) const {
  if (is_done) return;
  const int error = errno;
  const std::string text = "cannot write to " + path_.parent_path().string() + ": " +
                           std::generic_category().message(error);
  if (error == ENOSPC || error == EDQUOT) throw DiskFull(text);
  throw Error(text);
}

}  // namespace tagd
