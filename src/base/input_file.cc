#include "base/input_file.h"

#include <unistd.h>

#include <cerrno>

#include "base/errno_error.h"
#include "tagd/error.h"

namespace tagd {

InputFile::InputFile(const std::filesystem::path& path) {
  // Asked before opening, since opening a pipe waits for its writer.
  std::error_code error;
  const bool is_regular = std::filesystem::is_regular_file(path, error);
  if (error) throw InputError(error.message());
  if (!is_regular) throw InputError("not a regular file");

  stream_.reset(std::fopen(path.c_str(), "rbe"));
  if (!stream_) throw_errno();
  size_bytes_ = static_cast<std::int64_t>(std::filesystem::file_size(path, error));
  if (error) throw InputError(error.message());
  if (size_bytes_ == 0) throw InputError("the file is empty");
}

void InputFile::read(std::span<std::uint8_t> bytes) {
  if (std::fread(bytes.data(), 1, bytes.size(), stream()) == bytes.size()) return;
  if (std::ferror(stream()) != 0) throw_errno();
  throw InputError(kTruncated);
}

char InputFile::read_char() {
  std::uint8_t byte = 0;
  read({&byte, 1});
  return static_cast<char>(byte);
}

void InputFile::skip(std::int64_t count_bytes) {
  require(count_bytes);
  if (fseeko(stream(), count_bytes, SEEK_CUR) != 0) throw_errno();
}

void InputFile::require(std::int64_t count_bytes) const {
  if (count_bytes > size_bytes_ - position()) throw InputError(kTruncated);
}

std::string InputFile::peek(std::int64_t offset, std::size_t count_bytes) const {
  std::string bytes(count_bytes, '\0');
  const ssize_t count = pread(fileno(stream_.get()), bytes.data(), bytes.size(), offset);
  if (count < 0) throw_errno();
  bytes.resize(count);
  return bytes;
}

std::int64_t InputFile::position() const { return ftello(stream_.get()); }

}  // namespace tagd
