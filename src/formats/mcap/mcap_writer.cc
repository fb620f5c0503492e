#include "formats/mcap/mcap_writer.h"

#include <unistd.h>

#include <sys/stat.h>
#include <cerrno>
#include <system_error>

#include "base/bytes.h"

namespace tagd {
namespace {

constexpr std::uint32_t kNoChecksum = 0;

std::string record_head(McapOpcode opcode, std::size_t content_bytes) {
  return ByteWriter()
      .number<std::uint8_t>(static_cast<std::uint8_t>(opcode))
      .number<std::uint64_t>(content_bytes)
      .take();
}

std::string encode(const McapMap& map) {
  ByteWriter entries;
  for (const auto& [key, value] : map) entries.sized(key).sized(value);
  return entries.take();
}

}  // namespace

std::string McapWriter::preamble() {
  const std::string header = ByteWriter().sized("ros2").sized("tagd").take();
  return std::string(kMcapMagic) + record_head(McapOpcode::kHeader, header.size()) + header;
}

McapWriter::McapWriter(const std::filesystem::path& path)
    : path_(path), stream_(std::fopen(path.c_str(), "wbxe")) {
  check(stream_ != nullptr);
  write(preamble());
}

void McapWriter::write_metadata(std::string_view name, const McapMap& entries) {
  write_record(McapOpcode::kMetadata, ByteWriter().sized(name).sized(encode(entries)).take());
}

void McapWriter::write_attachment(const Attachment& attachment, std::uint64_t time_ns) {
  ByteWriter fields;
  fields.number<std::uint64_t>(time_ns).number<std::uint64_t>(time_ns);
  fields.sized(attachment.name).sized(attachment.media_type);
  fields.sized<std::uint64_t>(attachment.bytes).number<std::uint32_t>(kNoChecksum);
  write_record(McapOpcode::kAttachment, fields.take());
}

void McapWriter::write_message(const McapMessage& message, std::string_view definition) {
  const McapChannel& channel = *message.channel;
  const auto [entry, is_new] = channel_ids_.try_emplace(channel, channel_ids_.size() + 1);
  const std::uint16_t id = entry->second;
  if (is_new) {
    ByteWriter schema;
    schema.number<std::uint16_t>(id).sized(channel.type).sized("ros2msg").sized(definition);
    write_record(McapOpcode::kSchema, schema.take());
    ByteWriter fields;
    fields.number<std::uint16_t>(id).number<std::uint16_t>(id);
    fields.sized(channel.topic).sized(channel.encoding).sized(encode(channel.metadata));
    write_record(McapOpcode::kChannel, fields.take());
  }
  ByteWriter fields;
  fields.number<std::uint16_t>(id).number<std::uint32_t>(message.sequence);
  fields.number<std::uint64_t>(message.time_ns).number<std::uint64_t>(message.time_ns);
  write_record(McapOpcode::kMessage, fields.take(), message.data);
}

void McapWriter::flush() { check(std::fflush(stream_.get()) == 0); }

void McapWriter::sync() { check(fdatasync(fileno(stream_.get())) == 0); }

void McapWriter::finish() {
  write_record(McapOpcode::kDataEnd, ByteWriter().number<std::uint32_t>(kNoChecksum).take());
  ByteWriter footer;  // No summary, and so no offsets into it.
  footer.number<std::uint64_t>(0).number<std::uint64_t>(0).number<std::uint32_t>(kNoChecksum);
  write_record(McapOpcode::kFooter, footer.take());
  write(kMcapMagic);
  flush();
}

bool McapWriter::is_deleted() const {
  struct stat facts = {};
  return fstat(fileno(stream_.get()), &facts) == 0 && facts.st_nlink == 0;
}

void McapWriter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  check(std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size());
  size_bytes_ += std::ssize(bytes);
}

void McapWriter::write_record(McapOpcode opcode, std::string_view fields, std::string_view data) {
  write(record_head(opcode, fields.size() + data.size()));
  write(fields);
  write(data);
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
