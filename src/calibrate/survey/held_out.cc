#include "calibrate/survey/held_out.h"

#include "calibrate/survey/findings.h"

namespace tagd {
namespace {

constexpr int kFramesPerHeldOut = 10;

using Link = std::pair<std::size_t, std::size_t>;

std::vector<Link> links_in(const ModelFrame& frame) {
  std::vector<Link> links;
  for (std::size_t i = 1; i < frame.views.size(); ++i)
    links.emplace_back(frame.views[i - 1].tag, frame.views[i].tag);
  return links;
}

/// A hand-held frame says nothing if it has one tag, and cannot be spared if it alone links two.
void hold_out_frames(Model& model) {
  std::map<Link, int> counts;
  for (const ModelFrame& frame : model.frames) {
    for (const Link& link : links_in(frame)) ++counts[link];
  }
  std::vector<int> credits(model.cameras.size());
  for (ModelFrame& frame : model.frames) {
    int& credit = credits[frame.seen->camera];
    if (!frame.is_placed || ++credit < kFramesPerHeldOut) continue;
    const std::vector<Link> links = links_in(frame);
    const auto is_last = [&](const Link& link) { return counts[link] < 2; };
    if (!frame.stretch && (links.empty() || std::ranges::any_of(links, is_last))) continue;
    for (const Link& link : links) --counts[link];
    frame.is_held_out = true;
    credit -= kFramesPerHeldOut;
  }
}

}  // namespace

std::optional<double> held_out_error_px(Model model) {
  hold_out_frames(model);
  std::vector<Sight> held_out;
  for (const std::vector<Sight>& sights : sights_that_fit(model)) {
    std::ranges::copy_if(sights, std::back_inserter(held_out),
                         [](const Sight& sight) { return sight.frame->is_held_out; });
  }
  if (held_out.empty()) return std::nullopt;
  // Where only those frames held the path, it strays too far to find its way back.
  const std::vector<Stretch> stretches = model.stretches;
  adjust(model, Scope::kWithoutHeldOutFrames);
  model.stretches = stretches;
  adjust(model, Scope::kOnlyWhereFramesWereTaken);
  return rms_error_px(model, held_out);
}

}  // namespace tagd
