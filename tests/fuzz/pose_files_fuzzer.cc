// Each input is tried as a calibration, a layout, a family and a list of tag sizes. What is
// accepted must survive being written and read again.

#include "tagd/calibration.h"
#include "tagd/family_file.h"
#include "tagd/layout.h"
#include "tests/fuzz/fuzzer.h"

void tagd::fuzz(std::string_view input) {
  if (Lens lens; accepts([&] { lens = parse_calibration(input).lens; }))
    require(accepts([&] { require(parse_calibration(to_yaml(lens)).lens == lens); }));
  if (Layout layout; accepts([&] { layout = parse_layout(input); }))
    require(
        accepts([&] { require(parse_layout(to_json(layout)).tags.size() == layout.tags.size()); }));
  accepts([&] { parse_family_file(input, "own"); });
  parse_tag_sizes(input);
}
