#include "pipeline/no_tag_hint.h"

#include <algorithm>
#include <array>
#include <iterator>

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

std::string no_tag_hint(const FrameView& frame, const DetectorOptions& options) {
  DetectorOptions wider = {
      .backend = Backend::kCpu, .inverted = options.inverted, .mirrored = options.mirrored};
  // Of the ArUco dictionaries that share codes, the largest; but chance spells too many 4 x 4s.
  constexpr std::array kMarkers = {Family::kAruco4x4Of250,  Family::kAruco5x5Of1000,
                                   Family::kAruco6x6Of1000, Family::kAruco7x7Of1000,
                                   Family::kArucoOriginal,  Family::kArucoMip36h12};
  wider.families.clear();
  std::ranges::copy(all_families(), std::back_inserter(wider.families));
  std::ranges::copy(kMarkers, std::back_inserter(wider.families));
  std::ranges::copy(options.families, std::back_inserter(wider.families));
  const auto is_searched = [&](const Detection& tag) {
    return std::ranges::count(options.families, tag.family) > 0;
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
  // Each of the two ways in which a picture can differ, and then both.
  for (const auto& [invert, mirror] : {std::pair(true, false), {false, true}, {true, true}}) {
    if (invert && options.inverted) continue;
    wider.inverted = options.inverted || invert;
    wider.mirrored = options.mirrored != mirror;
    const auto tag = clearest_tag(frame, wider);
    if (!tag) continue;
    std::string hint = "no tag is found, but ";
    if (invert) hint += "the picture shows one that is white on black; set inverted to true";
    if (invert && mirror) hint += ", and ";
    if (!invert)
      hint +=
          wider.mirrored ? "the picture is mirrored; set " : "the picture is not mirrored; set ";
    if (mirror) hint += wider.mirrored ? "mirrored to true" : "mirrored to false";
    if (!is_searched(*tag)) hint += ", and family to " + std::string(family_name(tag->family));
    return hint;
  }
  return {};
}

}  // namespace tagd
