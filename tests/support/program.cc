#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <sstream>
#include <stdexcept>

#include "formats/result/json_report.h"
#include "tests/support/expectations.h"

namespace tagd {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

std::vector<FrameReport> Outcome::reports() const {
  std::vector<FrameReport> all;
  for (const std::string& line : lines_of(output)) {
    all.push_back(parse_report(nlohmann::json::parse(line).dump()));  // The first is the stricter.
  }
  return all;
}

std::vector<std::string> Outcome::complaints() const {
  std::vector<std::string> lines = lines_of(log);
  std::erase_if(lines, [](const auto& line) { return line.find(" info: ") != std::string::npos; });
  return lines;
}

Program::Program(std::vector<std::string> arguments, const ProgramOptions& options) {
  // Tests run side by side, and cannot share the usual port.
  if (!arguments.empty() && (arguments[0] == "run" || arguments[0] == "check")) {
    arguments.insert(arguments.begin() + 1, "--listen=127.0.0.1:0");
  }
  arguments.insert(arguments.begin(),
                   {"env", "CUDA_VISIBLE_DEVICES=", "STATE_DIRECTORY=" + folder_.path("state"),
                    options.program.empty() ? TAGD_PROGRAM : options.program});
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& text) { return text.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int descriptor, const std::string& chosen, const std::string& usual) {
    const std::string& path = chosen.empty() ? usual : chosen;
    posix_spawn_file_actions_addopen(&actions, descriptor, path.c_str(), O_WRONLY | O_NOCTTY, 0);
  };
  redirect(STDOUT_FILENO, options.output_path, folder_.write("output", ""));
  redirect(STDERR_FILENO, options.log_path, folder_.write("log", ""));
  const int error = posix_spawnp(&process_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), TAGD_PROGRAM);
}

Program::~Program() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Program::wait_for_lines(int count) const {
  if (!eventually(
          [&] { return std::ranges::count(read_file(folder_.path("output")), '\n') >= count; }))
    throw std::runtime_error("too few lines; the log: " + read_file(folder_.path("log")));
}

std::uint16_t Program::http_port() const {
  const std::string prefix = "http://127.0.0.1:";
  std::string log;
  if (!eventually([&] {
        return (log = read_file(folder_.path("log"))).find(prefix) != std::string::npos;
      })) {
    throw std::runtime_error("it does not listen; the log: " + log);
  }
  return std::stoi(log.substr(log.find(prefix) + prefix.size()));
}

void Program::send(int signal) const {
  // A process id of 0 would signal the whole process group.
  if (process_ == 0) throw std::logic_error("the program has already ended");
  kill(process_, signal);
}

Outcome Program::wait() {
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .output = read_file(folder_.path("output")),
          .log = read_file(folder_.path("log"))};
}

Outcome Program::stop(int signal) {
  send(signal);
  return wait();
}

std::vector<int> ids_in(const std::vector<Detection>& detections) {
  std::vector<int> ids(detections.size());
  std::ranges::transform(detections, ids.begin(), &Detection::id);
  return ids;
}

}  // namespace tagd
