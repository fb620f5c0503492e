#include "base/system/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "tagd/error.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr int kPipeBytes = 1 << 20;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// Returns 0 or the errno.
int spawn(pid_t& process, int pipe, std::vector<std::string> arguments,
          std::vector<std::string> variables) {
  for (char** variable = environ; *variable != nullptr; ++variable)
    variables.emplace_back(*variable);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe, ChildProcess::kPipe);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, ChildProcess::kPipe + 1);
  const int error = posix_spawn(&process, arguments[0].c_str(), &actions, nullptr,
                                pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

std::filesystem::path own_program() {
  std::error_code ignored;  // Starting it will tell.
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

ChildProcess::ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments,
                           std::vector<std::string> variables) {
  arguments.insert(arguments.begin(), program);
  std::array<int, 2> ends = {-1, -1};
  int error = pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno;
  if (error == 0) {
    fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);  // A smaller one only wakes both sides more often.
    error = spawn(process_, ends[1], std::move(arguments), std::move(variables));
    close(ends[1]);
    if (error != 0) close(ends[0]);
  }
  if (error != 0)
    throw Error("cannot start " + program.string() + ": " + std::generic_category().message(error));
  pipe_ = ends[0];
}

bool ChildProcess::read(std::span<std::uint8_t>& rest, std::chrono::nanoseconds deadline) {
  while (!rest.empty()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - monotonic_now());
    pollfd request = {.fd = pipe_, .events = POLLIN, .revents = 0};
    if (poll(&request, 1, static_cast<int>(std::max(left, 0ms).count())) <= 0) break;
    const ssize_t count = ::read(pipe_, rest.data(), rest.size());
    if (count <= 0) return false;
    rest = rest.subspan(count);
  }
  return true;
}

std::string ChildProcess::end() {
  if (pipe_ < 0) return {};
  close(std::exchange(pipe_, -1));
  int status = 0;
  const std::chrono::nanoseconds deadline = monotonic_now() + kPatience;
  while (waitpid(process_, &status, WNOHANG) == 0) {
    if (monotonic_now() > deadline) kill(process_, SIGKILL);
    std::this_thread::sleep_for(2ms);
  }
  if (!WIFSIGNALED(status)) return "status " + std::to_string(WEXITSTATUS(status));
  const char* name = sigdescr_np(WTERMSIG(status));  // A real-time signal has none.
  return name != nullptr ? name : "signal " + std::to_string(WTERMSIG(status));
}

bool write_to_parent(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(ChildProcess::kPipe, bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

bool is_parent_listening() {
  pollfd request = {.fd = ChildProcess::kPipe, .events = 0, .revents = 0};
  return poll(&request, 1, 0) <= 0;
}

}  // namespace tagd
