#include "base/link/serial_port.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>

#include "base/clock.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr int kBitsPerByte = 10;  ///< With its start and its stop.
constexpr int kPollMs = 50;

Error failure(const std::filesystem::path& device) {
  const std::string cause =
      errno == EAGAIN   ? "it takes nothing; does the other end read?"
      : errno == ENOTTY ? "it is no serial port"
                        : std::system_category().message(errno) +
                              (errno == EACCES ? "; this user must be in the group dialout" : "");
  return Error(device.string() + ": " + cause);
}

OwnedFile open_port(const std::filesystem::path& device) {
  const int descriptor = open(device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  OwnedFile file(descriptor < 0 ? nullptr : fdopen(descriptor, "r+"));
  if (!file) throw failure(device);
  return file;
}

}  // namespace

bool SerialPort::takes_baud(int baud) {
  termios line = {};
  return cfsetspeed(&line, baud) == 0 && baud >= 9600;
}

SerialPort::SerialPort(std::filesystem::path device, int baud, Receiver receiver)
    : device_(std::move(device)),
      byte_time_(std::chrono::nanoseconds(std::chrono::seconds(kBitsPerByte)) / baud),
      receiver_(std::move(receiver)),
      file_(open_port(device_)) {
  termios line = {};
  if (tcgetattr(fileno(file_.get()), &line) != 0) throw failure(device_);
  cfmakeraw(&line);
  line.c_iflag &= ~IXOFF;
  line.c_cflag = (line.c_cflag | CLOCAL | CREAD) & ~(CRTSCTS | CSTOPB);
  if (cfsetspeed(&line, baud) != 0 || tcsetattr(fileno(file_.get()), TCSANOW, &line) != 0)
    throw failure(device_);
  thread_ = std::jthread(std::bind_front(&SerialPort::receive, this));
}

void SerialPort::send(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  errno = EAGAIN;  // For a part that finds no room.
  if (write(fileno(file_.get()), bytes.data(), bytes.size()) != std::ssize(bytes)) {
    const Error error = failure(device_);
    tcflush(fileno(file_.get()), TCOFLUSH);  // It would be stale, and closing would wait for it.
    throw Error(error);
  }
  busy_until_ = std::max(busy_until_, monotonic_now()) + byte_time_ * std::ssize(bytes);
}

std::chrono::nanoseconds SerialPort::backlog() const {
  const std::lock_guard lock(mutex_);
  return busy_until_ - monotonic_now();
}

void SerialPort::receive(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "serial");
  std::array<char, 4096> bytes;
  while (!stop.stop_requested() && !is_broken_) {
    pollfd request = {.fd = fileno(file_.get()), .events = POLLIN, .revents = 0};
    if (poll(&request, 1, kPollMs) <= 0) continue;
    const ssize_t count = read(request.fd, bytes.data(), bytes.size());
    is_broken_ = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    if (count <= 0) continue;
    try {
      const std::string reply = receiver_({bytes.data(), static_cast<std::size_t>(count)});
      if (!reply.empty()) send(reply);
    } catch (const Error&) {
      // The owner's next message fails too, and tells why.
    }
  }
}

}  // namespace tagd
