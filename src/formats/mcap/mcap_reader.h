#pragma once

#include "formats/mcap/mcap_scanner.h"

namespace tagd {

/// Reads messages in the order of the file, and needs no index. A file that is cut off ends
/// quietly after its last whole message.
class McapReader {
 public:
  /// Attachments beyond these limits are passed over.
  static constexpr std::size_t kMaxAttachments = 64;
  static constexpr std::size_t kMaxAttachmentBytes = 1 << 20;

  /// The file must outlive it. Throws InputError.
  explicit McapReader(const InputFile& file) : file_(file), scanner_(file) {}

  /// The message lasts until the next call. Throws LostStretch, or else a final InputError.
  std::optional<McapMessage> next();

  /// Goes on from the first chunk at or after any offset, or in a file without chunks from the
  /// first message. Call it only after `next`. Channels that it passes over are found when they are
  /// needed, but metadata and attachments are not.
  void seek(std::int64_t offset);

  /// Where to seek for the latest message.
  [[nodiscard]] std::int64_t record_offset() const { return record_offset_; }

  // The latest of each name so far.
  [[nodiscard]] const std::map<std::string, McapMap>& metadata() const { return metadata_; }
  [[nodiscard]] const McapMap& attachments() const { return attachments_; }
  [[nodiscard]] std::int64_t attachments_passed() const { return attachments_passed_; }

  [[nodiscard]] std::int64_t position() const { return scanner_.position(); }

 private:
  std::optional<McapRecord> next_in_file();
  std::optional<McapRecord> next_in_chunk();
  std::optional<McapMessage> parse_message(ByteReader fields);
  void keep_attachment(ByteReader fields);
  void declare(const McapRecord& record);
  void declare_from_summary();
  void look_back_for_channel(std::uint16_t id);

  const InputFile& file_;
  McapScanner scanner_;
  std::optional<McapScanner> skipped_;  ///< From the first seek on: where declarations may be left.
  std::int64_t record_offset_ = 0;
  std::string_view rest_of_chunk_;
  bool is_chunk_cut_ = false;
  bool has_lost_records_ = false;
  bool has_read_summary_ = false;
  std::uint64_t declared_bytes_ = 0;
  std::map<std::uint16_t, std::string> schema_names_;
  std::map<std::uint16_t, McapChannel> channels_;
  std::map<std::string, McapMap> metadata_;
  McapMap attachments_;
  std::int64_t attachments_passed_ = 0;
};

}  // namespace tagd
