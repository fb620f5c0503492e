#include "service/dashboard/readiness.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/clock.h"
#include "base/document/json_writer.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"

namespace tagd {
namespace {

using Findings = std::vector<Finding>;
using enum Fitness;

constexpr double kLeastShareOfFrames = 0.75;
constexpr std::int64_t kLeastSamples = 10;
constexpr double kMaxDroppedShare = 0.25;
constexpr double kWarmC = 85;
constexpr double kHotC = 95;  ///< An Orin slows itself down at 99.
constexpr double kMatchMinutes = 3;
constexpr std::int64_t kLeastFreeBytes = 1'000'000'000;

std::string whole(double number) { return std::to_string(std::lround(number)); }

Finding for_setup(Fitness fitness, std::string text, std::string cure) {
  return {fitness, std::move(text), std::move(cure), true};
}

Finding check_camera(const CameraStatus& camera) {
  if (camera.state == CameraState::kDown) {
    return {kBad, camera.name + " is down: " + camera.problem,
            "Check its cable, and that it is in the port that it was set up in."};
  }
  if (camera.state == CameraState::kStarting)
    return {kWarning, camera.name + " is starting", "Wait a few seconds."};
  if (camera.state == CameraState::kFinished)
    return for_setup(kBad, camera.name + " has played its files", "Choose a real camera.");

  const std::string rate = camera.name + " gives " + whole(camera.fps) + " results a second";
  const double stated_fps = 1e3 / to_ms(camera.facts.frame_time);
  if (std::isinf(stated_fps) || camera.fps >= kLeastShareOfFrames * stated_fps)
    return {kGood, rate};
  return {kWarning, rate + ", of " + whole(stated_fps),
          "Shorten its exposure, give it a USB bus of its own, or choose a slower mode."};
}

Findings check_cameras(const ServiceStatus& status) {
  if (status.cameras.empty()) return {for_setup(kBad, "No camera is set up", "Add a camera.")};
  Findings findings;
  if (status.is_stalled) findings.push_back({kBad, "The search has stalled", "Restart tagd."});
  for (const CameraStatus& camera : status.cameras) {
    findings.push_back(check_camera(camera));
    for (const std::string& warning : camera.facts.warnings)
      findings.push_back({kWarning, camera.name + ": " + warning, "Change that setting."});
  }
  return findings;
}

Findings check_calibration(const Settings& settings, const ServiceStatus& status) {
  Findings findings;
  if (!status.settings_problem.empty()) {
    findings.push_back({kBad, "The settings were not reloaded: " + status.settings_problem,
                        "Mend the file now, since tagd cannot start again with it."});
  }
  if (!settings.poses.has(kPoses.layout) && !status.setup.robot_layout)
    findings.push_back(for_setup(kBad, "There is no layout of the field", "Choose the field."));
  for (const CameraSettings& camera : settings.cameras) {
    if (camera.is_from_peer) continue;
    if (!camera.has_lens()) {
      findings.push_back(for_setup(kBad, camera.name + " has no calibration", "Calibrate it."));
    } else if (std::ranges::count(status.setup.robot_mounted_cameras, camera.name) > 0) {
      findings.push_back({kGood, camera.name + " is calibrated, and the robot sends its mount"});
    } else if (!camera.values.has(kCamera.mount)) {
      findings.push_back(
          for_setup(kWarning, camera.name + " has no mount", "Enter where it is on the robot."));
    } else {
      findings.push_back({kGood, camera.name + " is calibrated, and has a mount"});
    }
  }
  if (findings.empty()) findings.push_back({kGood, "No camera here needs a calibration"});
  return findings;
}

std::string cure_for(DoubtCause cause) {
  switch (cause) {
    case DoubtCause::kSwapped:
      return "Swap the cameras' plugs back.";
    case DoubtCause::kMount:
      return "Bend the camera back, or measure its mount again.";
    case DoubtCause::kTagSize:
      return "Measure a tag's black square, and enter that size.";
    case DoubtCause::kLayout:
      return "Choose the layout of this field.";
    case DoubtCause::kLens:
      return "Calibrate that camera in the mode that it runs in.";
    case DoubtCause::kHeading:
      return "Reset the gyro.";
    case DoubtCause::kClock:
      return "Record a lap, and apply its survey.";
  }
  return {};
}

Findings check_doubts(const SetupStatus& setup) {
  Findings findings;
  for (const Doubt& doubt : setup.doubts) {
    const bool is_on_the_robot =
        doubt.cause == DoubtCause::kSwapped || doubt.cause == DoubtCause::kHeading;
    findings.push_back({kBad, doubt.message, cure_for(doubt.cause), !is_on_the_robot});
  }
  // Each of these sentences says what to do.
  for (const std::string& warning : setup.warnings) findings.push_back({kWarning, warning});
  const auto is_often_dropped = [](const TagStatus& tag) {
    return tag.samples >= kLeastSamples && tag.dropped_share > kMaxDroppedShare;
  };
  // One such tag has been knocked, and has a warning of its own.
  if (const auto count = std::ranges::count_if(setup.tags, is_often_dropped); count > 1) {
    findings.push_back(
        for_setup(kWarning, std::to_string(count) + " tags often contradict the others",
                  "Check each mount, with the signs of its angles, and the layout."));
  }
  if (findings.empty()) findings.push_back({kGood, "Nothing seen so far contradicts the set-up"});
  return findings;
}

Findings check_link(const std::vector<OutputStatus>& outputs) {
  constexpr std::array kToRobots = {"networktables", "photonlib", "udp", "ros2", "mavlink"};
  Findings findings;
  for (const OutputStatus& output : outputs) {
    const auto is_its_kind = [&](const char* kind) { return output.name.starts_with(kind); };
    if (std::ranges::none_of(kToRobots, is_its_kind)) continue;
    if (output.name == "networktables" && output.malformed > 0) {
      findings.push_back(
          {kWarning,
           "Since tagd started, it could not use " + std::to_string(output.malformed) +
               " of the robot's messages",
           "Check the types and the values of what robot code sends to tagd's inputs."});
    }
    const bool is_waiting = output.state == "connecting" || output.state.starts_with("waiting");
    const std::string& words = output.problem.empty() ? output.state : output.problem;
    Finding& finding = findings.emplace_back(
        Finding{kGood, output.name + ": " + (words.empty() ? "sending" : words)});
    if (output.problem.empty() && !is_waiting) continue;
    finding.fitness = kBad;
    finding.cure = "Check the cable, the team number or address, and that the robot's code runs.";
  }
  if (findings.empty())
    findings.push_back(for_setup(kBad, "Nothing is sent to a robot", "Enter your team's number."));
  return findings;
}

Finding check_gpu(const Settings& settings, const ServiceStatus& status) {
  const std::string cure = "Restart the computer. If that fails, 'tagd check' names the cause.";
  if (!status.gpu_problem.empty()) return {kBad, status.gpu_problem, cure};
  const auto is_on_cpu = [](const CameraStatus& camera) { return camera.backend == "cpu"; };
  const auto asks_for_cpu = [](const CameraSettings& camera) {
    return camera.values[kDetector.backend] == Backend::kCpu;
  };
  if (status.cameras.empty()) return {kGood, "There is nothing to search yet"};
  if (std::ranges::none_of(status.cameras, is_on_cpu))
    return {kGood, "The GPU searches the frames"};
  if (std::ranges::any_of(settings.cameras, asks_for_cpu))
    return {kGood, "The CPU searches, as the settings ask"};
  return {kWarning, "There is no GPU, so the CPU searches",
          "If this computer has one, 'tagd check' says why it is not used."};
}

Finding check_temperature(const std::map<std::string, double>& temperatures_c) {
  if (temperatures_c.empty()) return {kGood, "This computer reports no temperature"};
  const auto& [zone, degrees] =
      *std::ranges::max_element(temperatures_c, {}, [](const auto& pair) { return pair.second; });
  const std::string text = "The hottest part, " + zone + ", is at " + whole(degrees) + " °C";
  if (degrees < kWarmC) return {kGood, text};
  return {degrees < kHotC ? kWarning : kBad, text,
          "Check that the fan turns, and that air can reach it."};
}

Finding check_disk(const ServiceStatus& status) {
  const std::string cure = "Download and unprotect old recordings, or delete other files.";
  const auto recorder = std::ranges::find(status.outputs, "record", &OutputStatus::name);
  if (recorder != status.outputs.end() && !recorder->problem.empty())
    return {kBad, recorder->problem, cure};
  const std::optional<std::int64_t> free_bytes = status.machine.free_disk_bytes;
  if (!free_bytes) return {kWarning, "The disk has not answered yet", "Wait a few seconds."};
  if (*free_bytes < kLeastFreeBytes) return {kWarning, "Less than 1 GB is free", cure};
  const std::string text = whole(static_cast<double>(*free_bytes) / 1e9) + " GB are free";
  const std::optional<double> minutes = minutes_left(status);
  if (!minutes) return {kGood, text};
  const std::string time = text + ", and there is room to record " + whole(*minutes) + " minutes";
  if (*minutes >= kMatchMinutes) return {kGood, time};
  return {kWarning, time,
          "Download the oldest matches that you want to keep, or raise max_total_mb."};
}

const char* name_of(Fitness fitness) {
  return std::array{"good", "warning", "bad"}.at(static_cast<std::size_t>(fitness));
}

}  // namespace

Fitness ReadinessCheck::fitness() const {
  return std::ranges::max(findings, {}, &Finding::fitness).fitness;
}

std::vector<ReadinessCheck> check_readiness(const Settings& settings, const ServiceStatus& status) {
  return {{"cameras", check_cameras(status)},
          {"calibration", check_calibration(settings, status)},
          {"doubts", check_doubts(status.setup)},
          {"link", check_link(status.outputs)},
          {"gpu", {check_gpu(settings, status)}},
          {"temperature", {check_temperature(status.machine.temperatures_c)}},
          {"disk", {check_disk(status)}}};
}

std::string to_json(const std::vector<ReadinessCheck>& checks) {
  JsonWriter json;
  json.open('[');
  for (const ReadinessCheck& check : checks) {
    json.open('{').key("name").text(check.name).key("fitness").text(name_of(check.fitness()));
    json.key("findings").open('[');
    for (const Finding& finding : check.findings) {
      json.open('{').key("fitness").text(name_of(finding.fitness)).key("text").text(finding.text);
      json.key("cure").text_or_null(finding.cure);
      json.key("cured_in_setup").boolean(finding.is_cured_in_setup).close('}');
    }
    json.close(']').close('}');
  }
  return json.close(']').take();
}

}  // namespace tagd
