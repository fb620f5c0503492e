#pragma once

#include <optional>

#include "base/input_file.h"
#include "formats/mcap/mcap.h"

namespace tagd {

/// Whether the file has the end that a writer gives it on closing.
bool is_mcap_finished(const InputFile& file);

/// Walks over the outermost records of a file, checks its chunks, and finds its way past damage. A
/// file that is cut off, or ends in the zeros of a power loss, ends quietly.
class McapScanner {
 public:
  /// The file must outlive it. Throws InputError.
  explicit McapScanner(const InputFile& file);

  /// The record lasts until the next call. Throws LostStretch, or else a final InputError.
  std::optional<McapRecord> next();

  [[nodiscard]] std::int64_t position() const { return position_; }

 private:
  std::optional<McapRecord> read_record();
  void open_chunk(McapRecord& chunk);
  [[nodiscard]] std::optional<std::int64_t> find_record(std::int64_t from) const;
  [[nodiscard]] bool has_only_zeros(std::int64_t from) const;

  const InputFile& file_;
  std::int64_t position_ = kMcapMagic.size();
  bool has_chunks_ = false;
  std::string content_;
  std::string unpacked_;
};

}  // namespace tagd
