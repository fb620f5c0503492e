#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tagd/error.h"
#include "tests/support/expectations.h"
#include "tests/support/files.h"

namespace tagd {

inline std::string sample(const std::string& name) { return read_file(TAGD_SAMPLES "/" + name); }

/// With every `from`, of which there must be one, replaced.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  for (; at != std::string::npos; at = text.find(from, at + to.size())) {
    text = text.substr(0, at).append(to).append(text, at + from.size());
  }
  return text;
}

}  // namespace tagd
