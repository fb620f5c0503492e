#include "formats/recording/pose_inputs.h"

#include <algorithm>

#include "base/document/document.h"
#include "base/document/json_writer.h"

namespace tagd {

std::string to_json(const PoseInputs& inputs) {
  std::string json = "{\"turn\":";
  json += std::to_string(inputs.turn);
  if (inputs.heading) {
    json.append(",\"heading_rad\":").append(exact_text(inputs.heading->yaw_rad));
    json.append(",\"heading_sigma_rad\":").append(exact_text(inputs.heading->sigma_rad));
  }
  json += ",\"excluded_tags\":[";
  for (const int id : inputs.excluded_ids) {
    json.append(json.ends_with('[') ? "" : ",").append(std::to_string(id));
  }
  return json + "]}";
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
