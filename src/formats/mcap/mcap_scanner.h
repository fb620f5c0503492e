#pragma once

#include <optional>

#include "base/input_file.h"
#include "formats/mcap/mcap.h"

namespace tagd {

/// Whether the file has the end that a writer gives it on closing.
bool is_mcap_finished(const InputFile& file);

/// Where the summary of a finished file starts, if it has one.
std::optional<std::int64_t> find_mcap_summary(const InputFile& file);

/// Walks over the outermost records of a file, checks its chunks, and finds its way past damage. A
/// file that is cut off, or ends in the zeros of a power loss, ends quietly.
class McapScanner {
 public:
  /// The file must outlive it, and a record must start at that position. Throws InputError.
  explicit McapScanner(const InputFile& file, std::int64_t position = kMcapMagic.size());

  /// Goes to the first chunk at or after any offset. Until it has met a chunk, a message will do.
  void seek(std::int64_t offset);

  /// Passes over the chunks and the messages that come next, up to that offset, and reads only
  /// their heads.
  void skip_messages(std::int64_t until);

  /// The record lasts until the next call. Throws LostStretch, or else a final InputError.
  std::optional<McapRecord> next();

  [[nodiscard]] std::int64_t position() const { return position_; }

 private:
  std::optional<McapRecord> read_record();
  void open_chunk(McapRecord& chunk);
  [[nodiscard]] std::optional<std::int64_t> find_record(std::int64_t from) const;
  [[nodiscard]] bool has_only_zeros(std::int64_t from) const;

  const InputFile& file_;
  std::int64_t position_;
  bool has_chunks_ = false;
  std::string content_;
  std::string unpacked_;
};

}  // namespace tagd
