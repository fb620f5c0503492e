#pragma once

#include <cstdio>
#include <string>

#include "base/secrets.h"
#include "tagd/error.h"

namespace tagd {

/// The findings of `tagd check`. They are printed as they come, and kept for a report.
class Checklist {
 public:
  void heading(const std::string& text) { print("\n" + text); }
  void pass(const std::string& text) { print("  ok    " + text); }
  void note(const std::string& text) { print("  note  " + text); }
  void detail(const std::string& text) { print("          " + text); }

  /// A note that may explain missing poses, although it is no failure.
  void warn(const std::string& text) {
    note(text);
    has_warned_ = true;
  }

  void fail(const std::string& text) {
    print("  FAIL  " + text);
    ++failures_;
  }

  /// Passes with what `test` returns, or fails with what it throws.
  void attempt(const std::string& subject, const auto& test) {
    try {
      pass(subject + ": " + test());
    } catch (const Error& error) {
      fail(subject + ": " + error.what());
    }
  }

  [[nodiscard]] std::string verdict() const {
    if (failures_ > 0) return "To fix: " + std::to_string(failures_);
    return has_warned_ ? "All is well. But read the notes on the sources first." : "All is well.";
  }

  [[nodiscard]] int failures() const { return failures_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void print(const std::string& line) {
    const std::string shown = without_secrets(line) + '\n';
    std::fputs(shown.c_str(), stdout);
    std::fflush(stdout);
    text_ += shown;
  }

  std::string text_;
  int failures_ = 0;
  bool has_warned_ = false;
};

}  // namespace tagd
