#include "pipeline/robot/robot_state.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/document/document.h"
#include "base/document/json_writer.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::array<std::string_view, 4> kTypeNames = {"match", "practice", "qualification",
                                                        "elimination"};

/// A double holds every whole number up to here, which is 285 years.
constexpr double kMaxTimeUs = 9e15;

Match parse_match(const Value& match) {
  return {.event = match["event"].text(),
          .type = match_type_named(match["type"].text()),
          .number = match["number"].integer(),
          .replay = match["replay"].integer()};
}

}  // namespace

std::string_view type_name(MatchType type) { return kTypeNames.at(static_cast<std::size_t>(type)); }

MatchType match_type_named(std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name);
  return static_cast<MatchType>(found == kTypeNames.end() ? 0 : found - kTypeNames.begin());
}

std::string label_of(const Match& match) {
  std::string label = std::string(type_name(match.type)) + ' ' + std::to_string(match.number);
  label.front() = static_cast<char>(std::toupper(label.front()));
  return match.replay > 1 ? label + ", replay " + std::to_string(match.replay) : label;
}

std::string to_json(const RobotState& state) {
  JsonWriter json;
  json.open('{');
  if (state.time_us) json.key("robot_time_us").integer(*state.time_us);
  if (state.is_enabled) json.key("enabled").boolean(*state.is_enabled);
  if (state.is_autonomous) json.key("autonomous").boolean(*state.is_autonomous);
  if (const std::optional<Match>& match = state.match) {
    json.key("match").open('{').key("event").text(match->event);
    json.key("type").text(type_name(match->type)).key("number").integer(match->number);
    json.key("replay").integer(match->replay).close('}');
  }
  if (state.latency_ms) json.key("latency_ms").with_decimals(*state.latency_ms, 3);
  return json.close('}').take();
}

RobotState parse_robot_state(std::string_view json) try {
  if (!json.starts_with('{')) return {};
  const Node root = parse_document(json);
  const Value value(root);
  RobotState state;
  if (const auto time = value.find({"robot_time_us"}))
    state.time_us = static_cast<std::int64_t>(std::clamp(time->number(), 0.0, kMaxTimeUs));
  if (const auto enabled = value.find({"enabled"})) state.is_enabled = enabled->boolean();
  if (const auto mode = value.find({"autonomous"})) state.is_autonomous = mode->boolean();
  if (const auto match = value.find({"match"})) state.match = parse_match(*match);
  if (const auto latency = value.find({"latency_ms"})) state.latency_ms = latency->number();
  return state;
} catch (const InputError&) {
  return {};
}

}  // namespace tagd
