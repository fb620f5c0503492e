#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "base/owned_file.h"

namespace tagd {

inline constexpr const char* kStandardInput = "/dev/stdin";

/// A pipe, or standard input, open for reading. Failures throw InputError, without the path.
class InputPipe {
 public:
  /// Whether InputFile would refuse the path for being such a stream.
  static bool is_at(const std::filesystem::path& path);

  explicit InputPipe(const std::filesystem::path& path);

  /// Waits for the first so many bytes, or for the end, and leaves them to be read.
  std::string_view peek_start(std::size_t count_bytes);

  /// Waits for any bytes, and returns their count. It is 0 at the end, and once a signal has asked
  /// the program to stop.
  std::size_t read_some(std::span<char> bytes);

 private:
  std::size_t receive(std::span<char> bytes);

  OwnedFile stream_;
  std::string peeked_;
};

}  // namespace tagd
