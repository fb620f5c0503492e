#include "formats/recording/pose_inputs.h"

#include <algorithm>

#include "base/document/document.h"
#include "base/document/json_writer.h"
#include "pose/checks.h"

namespace tagd {
namespace {

void add_mount(JsonWriter& json, const SentMount& mount) {
  json.open('{').key("moves").boolean(mount.moves);
  if (mount.pose) {
    json.key("translation").exact_list(mount.pose->translation_m);
    json.key("rotation").exact_list(mount.pose->rotation);
    json.key("sigma_m").exact(mount.sigma.shift_m).key("sigma_deg").exact(mount.sigma.turn_deg);
  }
  json.close('}');
}

SentMount parse_mount(const Value& mount) {
  const bool moves = mount["moves"].boolean();
  if (!mount.find({"translation"})) return {.pose = std::nullopt, .moves = moves};
  Pose pose;
  std::ranges::copy(mount["translation"].numbers(3), pose.translation_m.begin());
  std::ranges::copy(mount["rotation"].numbers(4), pose.rotation.begin());
  const PoseSigma sigma = {mount["sigma_m"].number(), mount["sigma_deg"].number()};
  check_pose("the mount", pose);
  check_sigma("the mount", sigma);
  return {pose, sigma, moves};
}

}  // namespace

std::string to_json(const PoseInputs& inputs) {
  JsonWriter json;
  json.open('{').key("turn").integer(inputs.turn);
  if (inputs.heading) {
    json.key("heading_rad").exact(inputs.heading->yaw_rad);
    json.key("heading_sigma_rad").exact(inputs.heading->sigma_rad);
  }
  if (inputs.mount) add_mount(json.key("mount"), *inputs.mount);
  if (inputs.layout) json.key("layout_from_robot").boolean(true);
  return json.key("excluded_tags").list(inputs.excluded_ids).close('}').take();
}

std::optional<PoseInputs> parse_pose_inputs(
    std::string_view json,
    const std::function<std::shared_ptr<const Layout>()>& stored_layout) try {
  if (json.empty()) return std::nullopt;
  const Node root = parse_document(json);
  const Value value(root);
  PoseInputs inputs = {static_cast<std::int64_t>(std::clamp(value["turn"].number(), 0.0, 1e15))};
  if (const auto yaw = value.find({"heading_rad"})) {
    inputs.heading = {yaw->number(), value["heading_sigma_rad"].number()};
  }
  for (const Value& id : value["excluded_tags"].items())
    inputs.excluded_ids.push_back(id.integer());
  if (const auto mount = value.find({"mount"})) inputs.mount = parse_mount(*mount);
  if (value.find({"layout_from_robot"})) inputs.layout = stored_layout();
  return inputs;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace tagd
