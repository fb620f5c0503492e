#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tagd {

/// This program's own file.
std::filesystem::path own_program();

/// A program that works for this one, and reports through a pipe. Its standard output is thrown
/// away, and it shares no other descriptors than standard input and standard error.
class ChildProcess {
 public:
  /// Where the child finds the pipe.
  static constexpr int kPipe = 3;

  /// How long it may take to end once its pipe is closed. Then it is killed.
  static constexpr std::chrono::seconds kPatience{1};

  /// `variables` are added to its environment, as NAME=VALUE. Throws Error.
  ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments,
               std::vector<std::string> variables = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { end(); }

  /// Reads into the start of `rest`, and takes that off it, until it is empty or the monotonic
  /// clock has passed the deadline. False if the child has closed the pipe.
  bool read(std::span<std::uint8_t>& rest, std::chrono::nanoseconds deadline);

  /// Says how it ended, such as "status 1" or "Segmentation fault".
  std::string end();

 private:
  int pipe_ = -1;
  pid_t process_ = 0;
};

/// For the child. False if the parent has closed the pipe.
bool write_to_parent(std::span<const std::uint8_t> bytes);

/// For the child.
bool is_parent_listening();

}  // namespace tagd
