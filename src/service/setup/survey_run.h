#pragma once

#include <filesystem>
#include <thread>

#include "base/guarded.h"

namespace tagd {

/// The files of the set-up page's one survey. They outlast a restart, as a robot's battery is
/// often changed between the lap and the report.
struct SurveyPaths {
  explicit SurveyPaths(const std::filesystem::path& changes_folder)
      : folder(changes_folder / "survey") {}

  std::filesystem::path folder;
  std::filesystem::path lap = folder / "lap";
  std::filesystem::path input = folder / "input";
  std::filesystem::path settings = input / "tagd.yaml";
  std::filesystem::path out = folder / "out";
  std::filesystem::path report = out / "report.html";  ///< It is written last.
};

/// Runs `tagd survey` in a process of its own, which gives way to all others for the processor and
/// for memory. Whatever becomes of it, the daemon goes on. One thread starts and cancels it.
class SurveyRun {
 public:
  struct State {
    bool is_running = false;
    std::chrono::nanoseconds start_time = {};
    std::string problem = {};  ///< Why the last gave no report.
  };

  void start(const std::filesystem::path& program, const SurveyPaths& paths);

  /// Forgets any problem too.
  void cancel();

  /// For any thread.
  [[nodiscard]] State state() const { return state_.copy(); }

 private:
  Guarded<State> state_;
  std::jthread thread_;
};

}  // namespace tagd
