#pragma once

#include <cstdint>

namespace tagd {

/// One line on standard error, if that is a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { hide(); }

  void show(double share_done, std::int64_t frames, std::int64_t tags);

  /// Call it before anything else is written to the terminal.
  void hide();

 private:
  bool is_terminal_;
  bool is_shown_ = false;
};

}  // namespace tagd
