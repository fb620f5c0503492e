#pragma once

#include <cstdint>
#include <string>

namespace tagd {

/// One line on standard error, if that is a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { hide(); }

  void show(double share_done, std::int64_t frames, std::int64_t tags);

  /// The text is cut to the terminal's width.
  void show(double share_done, const std::string& text);

  [[nodiscard]] bool is_on_terminal() const { return is_terminal_; }

  /// Call it before anything else is written to the terminal.
  void hide();

 private:
  bool is_terminal_;
  bool is_shown_ = false;
};

}  // namespace tagd
