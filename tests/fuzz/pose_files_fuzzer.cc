// Each input is tried as a calibration, a layout and a list of tag sizes. What is accepted must
// survive being written and read again.

#include <cstdint>
#include <cstdlib>

#include "tagd/calibration.h"
#include "tagd/layout.h"

namespace {

/// False if the input was refused, as most should be.
bool accepts(const auto& parse) {
  try {
    parse();
    return true;
  } catch (const tagd::InputError&) {
    return false;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tagd;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (Lens lens; accepts([&] { lens = parse_calibration(text).lens; })) {
    if (parse_calibration(to_yaml(lens)).lens != lens) std::abort();
  }
  if (Layout layout; accepts([&] { layout = parse_layout(text); })) {
    if (parse_layout(to_json(layout)).tags.size() != layout.tags.size()) std::abort();
  }
  accepts([&] { parse_tag_sizes(text); });
  return 0;
}
