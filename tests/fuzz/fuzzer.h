#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "tagd/error.h"

namespace tagd {

/// Each fuzzer defines it. It may throw InputError, as it should for most inputs.
void fuzz(std::string_view input);

/// False if the input was refused.
template <typename Refusal = InputError>
bool accepts(const auto& parse) {
  try {
    parse();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// Takes what comes before the next zero byte, for an input that stands for several texts.
inline std::string take_part(std::string_view& rest) {
  const std::string part(rest.substr(0, rest.find('\0')));
  rest.remove_prefix(std::min(rest.size(), part.size() + 1));
  return part;
}

}  // namespace tagd
