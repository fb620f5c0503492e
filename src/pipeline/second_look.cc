#include "pipeline/second_look.h"

#include <algorithm>

namespace tagd {
namespace {

/// With so many kinds to choose from, only a flawless tag is more than chance.
std::optional<Detection> clearest_tag(const FrameView& frame, DetectorOptions options) {
  options.max_hamming = 0;
  std::vector<Detection> tags = Detector(options).detect(frame).detections;
  std::erase_if(tags, [](const Detection& tag) { return tag.covered || tag.cut_off; });
  if (tags.empty()) return std::nullopt;
  return std::ranges::max(tags, {}, &Detection::margin);
}

}  // namespace

std::string second_look(const FrameView& frame, const DetectorOptions& options) {
  DetectorOptions wider = {
      .backend = Backend::kCpu, .inverted = options.inverted, .mirrored = options.mirrored};
  wider.families.assign(all_families().begin(), all_families().end());
  const auto is_searched = [&](const Detection& tag) {
    return std::ranges::count(options.families, tag.family) > 0;
  };
  const auto with_family = [&](const Detection& tag, const std::string& words) {
    const std::string name(family_name(tag.family));
    return "no tag is found, but " + words + (is_searched(tag) ? "" : ", and family to " + name);
  };

  if (const auto tag = clearest_tag(frame, wider)) {
    const std::string name(family_name(tag->family));
    if (!is_searched(*tag))
      return "no tag is found, but the picture shows one of another family; set family to " + name;
    if (!options.ids.empty() && std::ranges::count(options.ids, tag->id) == 0)
      return "no tag is found, but the picture shows tag " + std::to_string(tag->id) +
             "; add it to ids";
    return options.mode == Mode::kBest
               ? ""
               : "no tag is found, but a closer search finds one; set mode to best";
  }
  wider.inverted = true;
  if (const auto tag = clearest_tag(frame, wider))
    return with_family(*tag, "the picture shows one that is white on black; set inverted to true");
  wider.inverted = options.inverted;
  wider.mirrored = !options.mirrored;
  if (const auto tag = clearest_tag(frame, wider)) {
    return with_family(*tag, options.mirrored ? "the picture is not mirrored; set mirrored to false"
                                              : "the picture is mirrored; set mirrored to true");
  }
  return {};
}

}  // namespace tagd
