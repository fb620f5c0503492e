#include "base/input_pipe.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "base/errno_error.h"
#include "base/signals.h"
#include "tagd/error.h"

namespace tagd {

bool InputPipe::is_at(const std::filesystem::path& path) {
  std::error_code ignored;
  return path == kStandardInput ? !is_regular_file(path, ignored) : is_fifo(path, ignored);
}

InputPipe::InputPipe(const std::filesystem::path& path) {
  // Standard input may be a socket, which has no name to open.
  const int descriptor = path == kStandardInput
                             ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                             : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) throw_errno();
  stream_.reset(fdopen(descriptor, "r"));
  if (!stream_) throw_errno();
  if (isatty(descriptor) != 0) throw InputError("it is a terminal; pipe a video into it");
}

std::string_view InputPipe::peek_start(std::size_t count_bytes) {
  while (peeked_.size() < count_bytes) {
    std::string more(count_bytes - peeked_.size(), '\0');
    const std::size_t count = receive(more);
    if (count == 0) break;
    peeked_.append(more, 0, count);
  }
  return peeked_;
}

std::size_t InputPipe::read_some(std::span<char> bytes) {
  if (peeked_.empty()) return receive(bytes);
  const std::size_t count = peeked_.copy(bytes.data(), bytes.size());
  peeked_.erase(0, count);
  return count;
}

std::size_t InputPipe::receive(std::span<char> bytes) {
  constexpr int kPatienceMs = 50;
  for (pollfd watch = {fileno(stream_.get()), POLLIN, 0}; !is_stop_asked();) {
    if (poll(&watch, 1, kPatienceMs) <= 0) continue;
    const ssize_t count = read(watch.fd, bytes.data(), bytes.size());
    if (count >= 0) return count;
    if (errno != EAGAIN && errno != EINTR) throw_errno();
  }
  return 0;
}

}  // namespace tagd
