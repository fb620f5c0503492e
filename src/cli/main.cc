#include <algorithm>
#include <csignal>
#include <cstdio>
#include <exception>
#include <iostream>

#include "base/log.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "pipeline/settings/service_table.h"
#include "service/daemon/gpu_watch.h"
#include "service/settings/all_rows.h"

namespace tagd {
namespace {

bool asks_for_help(std::string_view argument) { return argument == "--help" || argument == "-h"; }

int print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  return kExitSuccess;
}

std::string overview(std::span<const Command> commands) {
  std::string text = "Usage: tagd COMMAND [FLAG]...\n\ntagd finds AprilTags. Its commands:\n";
  for (const Command& command : commands) {
    std::string name(command.name);
    name.resize(12, ' ');
    text.append("  ").append(name).append(command.summary).append("\n");
  }
  return text +
         "\n'tagd COMMAND --help' lists its flags, and 'tagd help settings' the keys of "
         "a\nsettings file. 'tagd --version' prints the version.\n";
}

const Command& find_command(std::span<const Command> commands, const std::string& name) {
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command != commands.end()) return *command;
  throw UsageError("unknown command '" + name + "'; 'tagd --help' lists the commands");
}

std::string help_on(std::span<const Command> commands, const std::string& subject) {
  if (subject == "settings") return settings_tables();
  if (subject.starts_with('-') || subject == "help") return overview(commands);
  return help_text(find_command(commands, subject));
}

int dispatch(std::span<const std::string> arguments) {
  const std::vector<Command> commands = all_commands();
  if (arguments.empty()) throw UsageError("no command; 'tagd --help' lists the commands");
  const std::string& name = arguments.front();
  if (asks_for_help(name) || name == "help") return print(help_on(commands, arguments.back()));
  if (name == "--version") return print(version_text());
  if (name == kGpuProbeArgument) {
    answer_gpu_probe();
    return kExitSuccess;
  }

  const Command& command = find_command(commands, name);
  const std::span<const std::string> rest = arguments.subspan(1);
  if (std::any_of(rest.begin(), std::ranges::find(rest, "--"), asks_for_help)) {
    return print(help_text(command));
  }
  const Arguments parsed = parse_arguments(command, rest);
  set_log_level(parsed.values_of({&kService.log_level})[kService.log_level]);
  for (const std::string& warning : parsed.warnings) log_warning(warning);
  return command.run(parsed);
}

/// The decoders' failures reach the log as errors that name the file.
void silence_the_decoders() {
  // OpenCV writes straight to these streams, and tagd uses neither.
  std::cout.rdbuf(nullptr);
  std::cerr.rdbuf(nullptr);
}

}  // namespace

std::vector<Command> all_commands() {
  return {detect_command(),    run_command(),    check_command(),
          calibrate_command(), survey_command(), print_command(),
          review_command(),    export_command(), completion_command()};
}

}  // namespace tagd

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);  // A reader that has gone is then an error with a message.
  std::signal(SIGXFSZ, SIG_IGN);  // And so is a file that may not grow.
  tagd::log_to_standard_error();
  tagd::silence_the_decoders();
  try {
    return tagd::dispatch(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const tagd::SettingsError& error) {
    tagd::log_error(error.what());
    return tagd::kExitBadUsage;
  } catch (const std::exception& error) {
    tagd::log_error(error.what());
    return tagd::kExitFailure;
  }
}
