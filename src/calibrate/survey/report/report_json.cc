#include "base/document/json_writer.h"
#include "calibrate/survey/report/report.h"

namespace tagd {
namespace {

constexpr int kDecimals = 6;

void add_numbers(JsonWriter& json, std::span<const double> numbers, int decimals = kDecimals) {
  json.open('[');
  for (const double number : numbers) json.with_decimals(number, decimals);
  json.close(']');
}

void add_or_null(JsonWriter& json, const std::optional<double>& number) {
  number ? json.with_decimals(*number, kDecimals) : json.null();
}

void add_mount(JsonWriter& json, const MountNumbers& numbers) {
  json.open('{');
  for (std::size_t i = 0; i < numbers.size(); ++i)
    json.key(kMountKeys.at(i)).with_decimals(numbers.at(i), kDecimals);
  json.close('}');
}

void add_camera(JsonWriter& json, const SurveyedCamera& camera) {
  json.escaped_key(camera.name).open('{');
  if (camera.mount) {
    add_mount(json.key("mount"), camera.mount->found);
    add_mount(json.key("mount_sigma"), camera.mount->sigmas);
    json.key("time_offset_ms").with_decimals(camera.mount->time_offset_ms, 3);
    json.key("time_offset_sigma_ms").with_decimals(camera.mount->time_offset_sigma_ms, 3);
  }
  const Lens& lens = camera.lens;
  json.key("camera_matrix").open('[');
  for (const std::array<double, 3>& row :
       {std::array{lens.fx, 0.0, lens.cx}, {0, lens.fy, lens.cy}, {0, 0, 1}})
    add_numbers(json, row);
  json.close(']').key("lens_sigma_percent").with_decimals(camera.lens_sigma_percent, kDecimals);
  json.key("frames").integer(camera.frames).close('}');
}

void add_tag(JsonWriter& json, const SurveyedTag& tag, bool shares_id) {
  const std::string family = shares_id ? std::string(family_name(*tag.place.family)) + ':' : "";
  json.key(family + std::to_string(tag.place.id)).open('{');
  add_numbers(json.key("translation"), tag.place.pose.translation_m);
  add_numbers(json.key("rotation"), tag.place.pose.rotation, 9);
  json.key("sigma_m").with_decimals(tag.sigma_m, kDecimals);
  json.key("shift_m").with_decimals(tag.shift_m, kDecimals);
  json.key("views").integer(tag.views).close('}');
}

}  // namespace

std::string report_json(const SurveyResult& result) {
  JsonWriter json;
  json.open('{').key("cameras").open('{');
  for (const SurveyedCamera& camera : result.cameras) add_camera(json, camera);
  json.close('}').key("tags").open('{');
  std::vector<int> moved;
  for (const SurveyedTag& tag : result.tags) {
    const auto has_its_id = [&](const SurveyedTag& any) { return any.place.id == tag.place.id; };
    add_tag(json, tag, std::ranges::count_if(result.tags, has_its_id) > 1);
    if (tag.has_moved) moved.push_back(tag.place.id);
  }
  json.close('}').key("moved_tags").list(moved);
  json.key("unobservable").list(result.unobservable).key("warnings").list(result.warnings);
  json.key("error_px").with_decimals(result.error_px, kDecimals);
  add_or_null(json.key("held_out_error_px"), result.held_out_error_px);
  add_or_null(json.key("odometry_scale"), result.odometry_scale);
  return json.close('}').take() + '\n';
}

}  // namespace tagd
