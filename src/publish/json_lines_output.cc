#include "publish/json_lines_output.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <string_view>
#include <system_error>

#include "publish/json_report.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr int kPatienceMs = 250;

int open_for_writing(const std::string& path) {
  if (path == JsonLinesOutput::kStandardOutput) return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  // Without O_NONBLOCK, a named pipe that has no reader would hang the start.
  return open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
}

}  // namespace

JsonLinesOutput::JsonLinesOutput(const std::string& path)
    : name_(path == kStandardOutput ? "standard output" : path),
      descriptor_(open_for_writing(path)) {
  if (descriptor_ < 0) throw_errno();
}

JsonLinesOutput::~JsonLinesOutput() { close(descriptor_); }

void JsonLinesOutput::publish(const FrameReport& report, const std::stop_token& stop) {
  const std::string line = std::string(is_mid_line_ ? "\n" : "").append(to_json(report)) + '\n';
  for (std::string_view rest = line; !rest.empty();) {
    is_abandoned_ = is_abandoned_ || !wait_for_room(stop);
    if (is_abandoned_) return;
    // A pipe with room takes this much without blocking.
    const ssize_t count = write(descriptor_, rest.data(), std::min<size_t>(rest.size(), PIPE_BUF));
    if (count < 0 && errno != EINTR && errno != EAGAIN) throw_errno();
    if (count <= 0) continue;
    is_mid_line_ = rest[count - 1] != '\n';
    rest.remove_prefix(count);
  }
}

bool JsonLinesOutput::wait_for_room(const std::stop_token& stop) const {
  while (true) {
    pollfd request = {.fd = descriptor_, .events = POLLOUT, .revents = 0};
    const int ready = poll(&request, 1, kPatienceMs);
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) throw_errno();
    if (ready == 0 && stop.stop_requested()) return false;
  }
}

void JsonLinesOutput::throw_errno() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error("cannot write to " + name_ + ": " + cause);
}

}  // namespace tagd
