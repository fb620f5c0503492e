#include "calibrate/survey/model/model.h"

namespace tagd {
namespace {

std::size_t find_or_add_tag(std::vector<ModelTag>& tags, const TagView& view) {
  const Detection& seen = view.detection;
  auto tag = std::ranges::find_if(tags, [&](const ModelTag& any) {
    const Family family =
        any.typed != nullptr ? any.typed->family.value_or(seen.family) : any.family;
    return any.id == seen.id && family == seen.family;
  });
  if (tag == tags.end()) tag = tags.insert(tag, {.id = seen.id});
  tag->family = seen.family;
  tag->size_m = view.size_m;
  return tag - tags.begin();
}

}  // namespace

Lens ModelCamera::lens() const {
  Lens lens = typed->lens;
  lens.fx *= 1 + lens_step[0];
  lens.fy *= 1 + lens_step[0];
  lens.cx += lens_step[1];
  lens.cy += lens_step[2];
  return lens;
}

Model::Model(const SurveyInput& survey_input) : input(&survey_input) {
  for (const SurveyCamera& camera : input->cameras)
    cameras.push_back({&camera, LensMap<double>(camera.lens), {to_rigid(camera.mount)}});
  for (const LayoutTag& tag : input->layout.tags)
    tags.push_back({.id = tag.id, .typed = &tag, .place = {to_rigid(tag.pose)}, .is_placed = true});

  for (const SurveyFrame& seen : input->frames) {
    const std::int64_t start_ns =
        run_starts_ns.try_emplace(seen.run, seen.capture_ns).first->second;
    ModelFrame frame = {.seen = &seen, .time_s = seconds_between(start_ns, seen.capture_ns)};
    for (const TagView& view : seen.views)
      frame.views.push_back({&view, find_or_add_tag(tags, view)});
    frames.push_back(std::move(frame));
  }
  std::ranges::stable_sort(
      frames, {}, [](const ModelFrame& frame) { return std::pair(frame.seen->run, frame.time_s); });
  if (tags.size() > SurveyInput::kMaxTags) {
    throw InputError("a survey takes up to " + std::to_string(SurveyInput::kMaxTags) +
                     " tags, and there are " + std::to_string(tags.size()));
  }
}

Vec6 Model::robot_at(const ModelFrame& frame) const {
  return stretches[*frame.stretch].path.at(frame.time_s + camera_of(frame).delay_s +
                                           frame.jitter_s);
}

Rigid Model::layout_from_camera(const ModelFrame& frame) const {
  return frame.stretch ? rigid_of(robot_at(frame)) * camera_of(frame).mount.pose()
                       : frame.pose.pose();
}

std::vector<std::vector<Sight>> Model::sights_by_tag() {
  std::vector<std::vector<Sight>> sights(tags.size());
  for (ModelFrame& frame : frames) {
    if (!frame.is_placed) continue;
    for (ModelView& view : frame.views) sights[view.tag].push_back({&frame, &view});
  }
  return sights;
}

bool Model::has_frames(const ModelCamera& camera) const {
  return std::ranges::any_of(frames, [&](const ModelFrame& frame) {
    return frame.is_placed && &camera_of(frame) == &camera;
  });
}

bool Model::has_odometry() const {
  return std::ranges::any_of(stretches, [](const Stretch& one) { return !one.odometry.empty(); });
}

bool Model::knows_odometry_clock() const {
  return std::ranges::any_of(stretches, [&](const Stretch& one) {
    return !one.odometry.empty() && odometry_clocks.at(one.run).is_known;
  });
}

Vec6 Model::typed_sigmas() const {
  constexpr double kLeast = 1e-5;
  return step_sigmas(input->layout_sigma).cwiseMax(kLeast);
}

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

std::string name_tags(std::vector<int> ids) {
  std::ranges::sort(ids);
  std::string text = ids.size() == 1 ? "tag " : "tags ";
  for (std::size_t i = 0; i < ids.size(); ++i)
    text.append(i == 0 ? "" : i + 1 < ids.size() ? ", " : " and ").append(std::to_string(ids[i]));
  return text;
}

}  // namespace tagd
