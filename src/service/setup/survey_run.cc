#include "service/setup/survey_run.h"

#include <array>

#include "base/clock.h"
#include "base/system/child_process.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kChildCheckInterval = 50ms;
constexpr std::size_t kMaxLogBytes = 1000;

/// Its log goes into the pipe. Where the kernel refuses the score, it runs all the same.
constexpr const char* kGiveWay =
    R"(echo 1000 2>/dev/null >/proc/self/oom_score_adj; exec nice -n 39 "$@" 2>&3)";
static_assert(ChildProcess::kPipe == 3);

/// Returns why there is no report, or nothing.
std::string survey(const std::filesystem::path& program, const SurveyPaths& paths,
                   const std::stop_token& stop) try {
  ChildProcess child(
      "/bin/sh", {"-c", kGiveWay, "sh", program, "survey", "--log_level=error",
                  "--config=" + paths.settings.string(), "--out=" + paths.out.string(), paths.lap});
  std::string log;
  for (bool is_open = true; is_open && !stop.stop_requested();) {
    std::array<std::uint8_t, kMaxLogBytes> piece = {};
    std::span<std::uint8_t> rest = piece;
    is_open = child.read(rest, monotonic_now() + kChildCheckInterval);
    log.append(piece.data(), rest.data());
    log.erase(0, log.size() - std::min(log.size(), kMaxLogBytes));
  }
  const std::string ending = child.end();
  if (exists(paths.report)) return {};

  log.erase(log.find_last_not_of('\n') + 1);
  constexpr std::string_view kPrefix = "error: ";
  const std::size_t last_error = log.rfind(kPrefix);
  if (last_error != std::string::npos) return log.substr(last_error + kPrefix.size());
  return "the survey ended with " + ending + "; if memory ran out, record a shorter lap";
} catch (const std::exception& error) {
  return error.what();
}

}  // namespace

void SurveyRun::start(const std::filesystem::path& program, const SurveyPaths& paths) {
  cancel();
  state_.replace({true, monotonic_now()});
  thread_ = std::jthread([this, program, paths](const std::stop_token& stop) {
    state_.replace({.problem = survey(program, paths, stop)});
  });
}

void SurveyRun::cancel() {
  thread_ = {};
  state_.replace({});
}

}  // namespace tagd
