#pragma once

#include <algorithm>
#include <set>
#include <span>

#include "calibrate/survey/model/path.h"
#include "calibrate/survey/model/survey_input.h"
#include "pose/corners.h"
#include "pose/motion.h"

// All that a survey solves for. Each unknown with a prior is a step from what was typed. Cameras
// have x forward and z up, and tags the axes of a layout.

namespace tagd {

struct SteppedPose {
  Rigid base;
  Vec6 step = Vec6::Zero();

  [[nodiscard]] Rigid pose() const { return stepped(base, step); }
  void move_to(const Rigid& pose) { step = step_between(base, pose); }
};

/// A camera's unknowns: its mount's step, its lens's, and its delay.
enum CameraUnknown : std::uint8_t {
  kX,
  kY,
  kZ,
  kRoll,
  kPitch,
  kYaw,
  kFocal,
  kCenterX,
  kCenterY,
  kDelay,
  kCameraUnknowns
};

struct ModelCamera {
  const SurveyCamera* typed;
  LensMap<double> typed_map;
  SteppedPose mount;
  Vec3 lens_step = Vec3::Zero();  ///< A share of the focal length, and the centre in pixels.
  double delay_s = 0;             ///< Is added to its frames' times.
  bool is_delay_open = false;     ///< No frame shows it, so it is held at 0.

  [[nodiscard]] Lens lens() const;
};

struct ModelTag {
  int id = 0;
  Family family = Family::kTag36h11;
  double size_m = 0;  ///< 0 if it was never seen.
  const LayoutTag* typed = nullptr;
  SteppedPose place = {};
  bool is_placed = false;
  bool is_origin = false;
  std::optional<std::size_t> twin_of = {};  ///< It is a second place of that tag's id.
  bool moved_meanwhile = false;
  bool is_ambiguous = false;  ///< Its id is in two places, and neither is the layout's.
};

struct ModelView {
  const TagView* seen;
  std::size_t tag;
};

struct ModelFrame {
  const SurveyFrame* seen;
  double time_s;  ///< From the start of its run.
  std::vector<ModelView> views = {};
  bool is_placed = false;
  bool is_sure = false;  ///< Its tags alone leave little doubt where it was taken.
  bool is_held_out = false;
  double jitter_s = 0;    ///< Is added to its time, like its camera's delay.
  SteppedPose pose = {};  ///< Of the camera, unless it is on a stretch.
  std::optional<std::size_t> stretch = {};
};

struct OdometryStep {
  double from_s;
  double to_s;
  Vec3 motion;         ///< Forward and to the left, as the robot faced halfway; and the turn.
  double usual_m = 0;  ///< The length of the steps around it, which its own noise hardly changes.
};

/// A part of a run during which tags were in sight.
struct Stretch {
  std::int64_t run;
  Path path;
  std::vector<OdometryStep> odometry = {};
};

struct OdometryClock {
  bool is_known = true;
  double delay_s = 0;
};

/// Standard deviations, which a survey measures as it goes.
struct Noise {
  double corner_px = 30;       ///< Beyond what the detector states.
  double odometry_shift = 30;  ///< In multiples of the usual, as are the next two.
  double odometry_turn = 30;
  double layout = 1;
  double sway_m = 0.01;  ///< Of the robot's height.
  double sway_rad = radians(1);
  double jitter_s = 0.002;
};

/// A view, and the frame that has it.
struct Sight {
  ModelFrame* frame;
  ModelView* view;
};

struct Model {
  /// The input must outlive it. Throws InputError.
  explicit Model(const SurveyInput& survey_input);

  [[nodiscard]] const ModelCamera& camera_of(const ModelFrame& frame) const {
    return cameras[frame.seen->camera];
  }

  [[nodiscard]] Vec6 robot_at(const ModelFrame& frame) const;
  [[nodiscard]] Rigid layout_from_camera(const ModelFrame& frame) const;

  /// For each tag, its views in the frames that are placed.
  std::vector<std::vector<Sight>> sights_by_tag();

  [[nodiscard]] bool has_frames(const ModelCamera& camera) const;
  [[nodiscard]] bool has_odometry() const;
  [[nodiscard]] bool knows_odometry_clock() const;

  /// Of a tag of the layout, as the user gave them, before `noise.layout` widens them.
  [[nodiscard]] Vec6 typed_sigmas() const;

  const SurveyInput* input;
  std::vector<ModelCamera> cameras;
  std::vector<ModelTag> tags;
  std::vector<ModelFrame> frames;  ///< By run and time.
  std::vector<Stretch> stretches;
  std::map<std::int64_t, std::int64_t> run_starts_ns;
  std::map<std::int64_t, OdometryClock> odometry_clocks;  ///< By run.
  Vec3 odometry_step = Vec3::Zero();  ///< Shares of distance and of turn, and a drift in rad/s.
  double odometry_unit_m = 1;         ///< Its distances have been multiplied by this.
  double floor_m = 0;
  /// In these, the frames cannot tell if all cameras are off together. Their mean is held as typed.
  std::set<CameraUnknown> open_for_all;
  Noise noise;
  std::vector<std::string> warnings;
};

/// The upper of the middle two, or 0 for none.
double median(std::vector<double> values);

/// Such as "tag 3" or "tags 3, 4 and 9".
std::string name_tags(std::vector<int> ids);

}  // namespace tagd
