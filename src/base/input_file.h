#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>

#include "base/owned_file.h"

namespace tagd {

/// The message for a file that ends too soon, whatever its format.
inline constexpr const char* kTruncated = "the file is truncated";

/// A regular file, open for reading. Failures throw InputError with the cause but not the path.
class InputFile {
 public:
  /// Refuses an empty file too.
  explicit InputFile(const std::filesystem::path& path);

  /// Fills all of `bytes`, or throws.
  void read(std::span<std::uint8_t> bytes);
  char read_char();
  void skip(std::int64_t count_bytes);

  /// Throws unless this much is left. Call it before taking memory for what a header claims.
  void require(std::int64_t count_bytes) const;

  /// Up to `count_bytes` from any offset, without moving the position.
  [[nodiscard]] std::string peek(std::int64_t offset, std::size_t count_bytes) const;

  [[nodiscard]] std::int64_t position() const;
  [[nodiscard]] std::int64_t size_bytes() const { return size_bytes_; }

  /// For C libraries.
  [[nodiscard]] std::FILE* stream() { return stream_.get(); }

 private:
  OwnedFile stream_;
  std::int64_t size_bytes_ = 0;
};

}  // namespace tagd
