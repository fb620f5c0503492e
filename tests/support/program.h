#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "formats/result/frame_report.h"
#include "tests/support/files.h"

namespace tagd {

struct Outcome {
  int status = 0;  ///< 128 and the signal's number, if one killed the program.
  std::string output;
  std::string log;

  /// Throws unless each line of the output is a whole result.
  [[nodiscard]] std::vector<FrameReport> reports() const;

  /// The lines of the log, but for those that only inform.
  [[nodiscard]] std::vector<std::string> complaints() const;
};

struct ProgramOptions {
  std::string output_path = {};  ///< Where standard output goes in place of Outcome::output.
  std::string log_path = {};     ///< The same for standard error.
  std::string program = {};      ///< In place of tagd.
};

/// The built tagd, running. It sees no GPU, so that it behaves alike on every machine.
class Program {
 public:
  explicit Program(std::vector<std::string> arguments, const ProgramOptions& options = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Throws if they do not come within a minute.
  void wait_for_lines(int count) const;

  /// Waits until the log tells it.
  [[nodiscard]] std::uint16_t http_port() const;

  void send(int signal) const;
  Outcome wait();
  Outcome stop(int signal);

 private:
  TempFolder folder_;
  pid_t process_ = 0;
};

inline Outcome run_tagd(std::vector<std::string> arguments) {
  return Program(std::move(arguments)).wait();
}

std::vector<int> ids_in(const std::vector<Detection>& detections);

}  // namespace tagd
