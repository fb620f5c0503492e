#include <algorithm>
#include <filesystem>

#include "base/input_file.h"
#include "base/log.h"
#include "base/replace_file.h"
#include "cli/check/checks.h"
#include "cli/command.h"
#include "cli/config_flag.h"
#include "pipeline/settings/detector_table.h"
#include "service/settings/load_settings.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kTrialTime{1};
constexpr std::chrono::seconds kReportedTrialTime{10};

struct CheckTable : SettingTable {
  Setting<fs::path> report = flag("report", a_path("a text file"), kUnset,
                                  "Times each camera for ten seconds, and saves all findings for a "
                                  "bug report. They hold no password or token.");
};

const CheckTable kCheck;

void note_the_pages_part(Checklist& list, const Settings& settings) {
  const SettingsText text = text_in_force(settings.file, settings.flags, default_state_folder());
  if (!text.changed_keys.empty()) list.note(text.describe_changes());
  if (settings.cameras.empty())
    list.note("to add a camera, start tagd with these settings, and open its page /setup/");
}

constexpr std::string_view kReportTitle = "Report of tagd check\n";

/// A slip of the hand must not cost the settings or a calibration.
void refuse_to_replace_another_file(const fs::path& report) {
  std::error_code ignored;
  if (!fs::exists(report, ignored)) return;
  if (fs::is_regular_file(report, ignored) &&
      (fs::is_empty(report, ignored) ||
       InputFile(report).peek(0, kReportTitle.size()) == kReportTitle)) {
    return;
  }
  throw UsageError("--report: " + report.string() + " exists, and is not an earlier report");
}

void save(const fs::path& report, const Checklist& list) try {
  replace_file(report, std::string(kReportTitle) + list.text());
} catch (const std::system_error& error) {
  throw Error("cannot write " + report.string() + ": " + error.code().message());
}

/// The list says it all, except for an error that ends the check.
struct MutedLog {
  MutedLog() { set_log_level(LogLevel::kOff); }
  MutedLog(const MutedLog&) = delete;
  MutedLog& operator=(const MutedLog&) = delete;
  ~MutedLog() { set_log_level(LogLevel::kError); }
};

int check(const Arguments& arguments) {
  arguments.refuse_operands("give settings as --config=..., or a recording as --source=...");
  const std::optional<fs::path> report = arguments.values_of(kCheck.rows).find(kCheck.report);
  Checklist list;
  if (report) {
    refuse_to_replace_another_file(*report);
    save(*report, list);  // To fail before the long trial, if it must.
  }
  std::optional<Settings> settings;
  list.heading("Settings");
  if (arguments.flags.contains("config") || arguments.flags.contains("source")) {
    list.attempt("settings", [&] {
      settings = daemon_settings(arguments);
      return "valid; cameras: " + std::to_string(settings->cameras.size());
    });
    if (settings) note_the_pages_part(list, *settings);
  } else {
    list.note("none given; --config=FILE checks a file, and tries its cameras");
  }
  const MutedLog muted;

  list.heading("This machine");
  check_machine(list, Machine());
  list.heading("Cameras that are plugged in");
  const std::vector<FoundCamera> cameras = find_cameras();
  list_cameras(list, cameras);
  if (report || std::ranges::any_of(cameras, &FoundCamera::is_usb)) {
    list.heading("USB");
    check_usb(list, Machine());
  }
  list.heading("Back ends");
  const auto wants_gpu = [](const auto& camera) {
    return camera.values[kDetector.backend] == Backend::kCuda;
  };
  check_backends(list, settings && std::ranges::any_of(settings->cameras, wants_gpu));
  if (settings) {
    list.heading("Sources and outputs of the settings");
    check_sources(list, *settings, report ? kReportedTrialTime : kTrialTime);
    check_outputs(list, settings->values);
  } else if (report && !cameras.empty()) {
    list.heading("Each camera, with its defaults");
    check_with_defaults(list, cameras, kReportedTrialTime);
  }
  list.heading(list.verdict());
  if (report) save(*report, list);
  return list.failures() == 0 ? kExitSuccess : kExitFailure;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = "",
          .summary = "Check the settings, the cameras and the back ends.",
          .details =
              "It takes the flags of 'tagd run', lists each camera's stable names, modes and "
              "controls, and says what to fix. The status is 1 if there is anything.",
          .rows = joined({kCheck.rows, daemon_flags()}),
          .run = check};
}

}  // namespace tagd
