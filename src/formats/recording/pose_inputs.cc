#include "formats/recording/pose_inputs.h"

#include <algorithm>

#include "base/document/document.h"
#include "base/document/json_writer.h"

namespace tagd {

std::string to_json(const PoseInputs& inputs) {
  JsonWriter json;
  json.open('{').key("turn").integer(inputs.turn);
  if (inputs.heading) {
    json.key("heading_rad").exact(inputs.heading->yaw_rad);
    json.key("heading_sigma_rad").exact(inputs.heading->sigma_rad);
  }
  return json.key("excluded_tags").list(inputs.excluded_ids).close('}').take();
}

std::optional<PoseInputs> parse_pose_inputs(std::string_view json) try {
  if (json.empty()) return std::nullopt;
  const Node root = parse_document(json);
  const Value value(root);
  PoseInputs inputs = {static_cast<std::int64_t>(std::clamp(value["turn"].number(), 0.0, 1e15))};
  if (const auto yaw = value.find({"heading_rad"})) {
    inputs.heading = {yaw->number(), value["heading_sigma_rad"].number()};
  }
  for (const Value& id : value["excluded_tags"].items())
    inputs.excluded_ids.push_back(id.integer());
  return inputs;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace tagd
