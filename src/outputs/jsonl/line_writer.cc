#include "outputs/jsonl/line_writer.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

#include "tagd/error.h"

namespace tagd {
namespace {

constexpr int kPatienceMs = 250;

bool is_pipe(int descriptor) {
  struct stat facts = {};
  return fstat(descriptor, &facts) == 0 && S_ISFIFO(facts.st_mode);
}

int open_standard_output() {
  // A duplicate would share O_NONBLOCK with other programs, so a pipe is opened anew if it may be.
  const int own =
      is_pipe(STDOUT_FILENO) ? open("/proc/self/fd/1", O_WRONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  return own >= 0 ? own : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

int open_for_writing(const std::string& path) {
  if (path == LineWriter::kStandardOutput) return open_standard_output();
  // Without O_NONBLOCK, a named pipe that has no reader would hang the start. Without O_APPEND, a
  // file that logrotate has emptied would start with zeros.
  return open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
}

}  // namespace

LineWriter::LineWriter(const std::string& path)
    : name_(path == kStandardOutput ? "standard output" : path),
      descriptor_(open_for_writing(path)) {
  if (descriptor_ < 0) throw_errno();
  never_waits_ = is_pipe(descriptor_) && (fcntl(descriptor_, F_GETFL) & O_NONBLOCK) != 0;
}

LineWriter::~LineWriter() { close(descriptor_); }

void LineWriter::write(QueuedLine line, const std::stop_token& stop) {
  if (is_mid_line_ && line.written_bytes == 0) line.text.insert(0, 1, '\n');
  while (line.written_bytes < line.text.size()) {
    is_abandoned_ = is_abandoned_ || !wait_for_room(stop);
    if (is_abandoned_) return;
    // Any pipe that has room takes this much without blocking.
    if (!write_more(line, PIPE_BUF) && errno != EINTR && errno != EAGAIN) throw_errno();
  }
}

bool LineWriter::try_write(QueuedLine& line) noexcept {
  return never_waits_ && !is_mid_line_ && !is_abandoned_ && write_more(line, line.text.size()) &&
         line.written_bytes == line.text.size();
}

/// False, with errno set, if nothing was written.
bool LineWriter::write_more(QueuedLine& line, std::size_t most_bytes) noexcept {
  const ssize_t count = ::write(descriptor_, &line.text[line.written_bytes],
                                std::min(line.text.size() - line.written_bytes, most_bytes));
  if (count <= 0) return false;
  line.written_bytes += count;
  is_mid_line_ = line.text[line.written_bytes - 1] != '\n';
  return true;
}

bool LineWriter::wait_for_room(const std::stop_token& stop) const {
  while (true) {
    pollfd request = {.fd = descriptor_, .events = POLLOUT, .revents = 0};
    const int ready = poll(&request, 1, kPatienceMs);
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) throw_errno();
    if (ready == 0 && stop.stop_requested()) return false;
  }
}

void LineWriter::throw_errno() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error("cannot write to " + name_ + ": " + cause);
}

}  // namespace tagd
