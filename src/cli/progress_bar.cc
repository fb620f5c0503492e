#include "cli/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

namespace tagd {
namespace {

constexpr int kBarColumns = 24;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double share_done, std::int64_t frames, std::int64_t tags) {
  show(share_done, "frames: " + std::to_string(frames) + "  tags: " + std::to_string(tags));
}

void ProgressBar::show(double share_done, const std::string& text) {
  if (!is_terminal_) return;
  const int percent = std::clamp(static_cast<int>(100 * share_done), 0, 100);
  std::string bar(percent * kBarColumns / 100, '#');
  bar.resize(kBarColumns, '.');
  std::string line = '[' + bar + "] " + std::to_string(percent) + "%  " + text;
  winsize window = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
    line.resize(std::min<std::size_t>(line.size(), window.ws_col - 1));
  }
  std::fputs((kEraseLine + line).c_str(), stderr);
  is_shown_ = true;
}

void ProgressBar::hide() {
  if (std::exchange(is_shown_, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace tagd
