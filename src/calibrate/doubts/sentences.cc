#include "calibrate/doubts/sentences.h"

#include "base/text.h"
#include "pose/motion.h"

namespace tagd {
namespace {

std::string whole(double number) { return with_decimals(std::abs(number), 0); }

std::string of_turn(const CheckedCamera& camera, const Vec3& turn) {
  const Mat3 typed = to_rigid(*camera.mount).rotation;
  const Vec3 found_rad = angles_of(rotation_by(turn) * typed);
  const Vec3 change_rad = (found_rad - angles_of(typed)).unaryExpr(&wrapped);
  Eigen::Index axis = 0;
  change_rad.cwiseAbs().maxCoeff(&axis);
  const bool is_more = change_rad[axis] > 0;
  const std::string amount = whole(degrees(change_rad[axis])) + " degrees ";
  const std::string cure = with_decimals(degrees(found_rad[axis]), 0);
  if (axis == 0)
    return "seems to be rolled " + amount + "from what its mount says; try a roll_deg of " + cure;
  if (axis == 1) {
    return "seems to look " + amount + (is_more ? "lower" : "higher") +
           " than its mount says; looking up is a negative pitch, so try a pitch_deg of " + cure;
  }
  return "seems to look " + amount + "further " + (is_more ? "left" : "right") +
         " than its mount says; looking left is a positive yaw, so try a yaw_deg of " + cure;
}

std::string of_shift(const CheckedCamera& camera, const Vec3& shift_m) {
  constexpr std::array kWays = {"further back", "further forward", "further right",
                                "further left", "lower",           "higher"};
  constexpr std::array kKeys = {"an x_m", "a y_m", "a z_m"};
  Eigen::Index axis = 0;
  shift_m.cwiseAbs().maxCoeff(&axis);
  return "seems to sit " + with_decimals(std::abs(shift_m[axis]), 2) + " m " +
         kWays.at(2 * axis + (shift_m[axis] > 0 ? 1 : 0)) + " than its mount says; try " +
         kKeys.at(axis) + " of " +
         with_decimals(camera.mount->translation_m.at(axis) + shift_m[axis], 2);
}

}  // namespace

Doubt doubt_of(const Suspicion& suspicion, std::span<const CheckedCamera> cameras) {
  const Suspect& suspect = suspicion.suspect;
  const double value = suspicion.mistakes[suspect.first];
  if (suspect.cause == DoubtCause::kTagSize) return tag_size_doubt(1 + value);
  if (suspect.cause == DoubtCause::kHeading) {
    return {DoubtCause::kHeading,
            {},
            "the robot's heading is " + whole(degrees(wrapped(value))) + " degrees further " +
                (wrapped(value) > 0 ? "left" : "right") +
                " than the tags show, and is left out; reset the gyro to the layout's yaw"};
  }
  const CheckedCamera& camera = cameras[*suspect.camera];
  std::string words;
  if (suspect.cause == DoubtCause::kLens) {
    words = "seems to have a focal length " + whole(100 * value) +
            (value > 0 ? "% longer" : "% shorter") +
            " than its calibration says; calibrate this camera, in the mode that it runs in";
  } else if (suspect.cause == DoubtCause::kClock) {
    words = "seems to stamp its frames " + whole(1e3 * value) +
            (value < 0 ? " ms late" : " ms early") + "; add " + with_decimals(1e3 * value, 0) +
            " to its time_offset_ms";
  } else {
    const Vec3 step = suspicion.mistakes.segment<3>(suspect.first);
    words = suspect.first == Mistakes::turn(*suspect.camera) ? of_turn(camera, step)
                                                             : of_shift(camera, step);
  }
  return {*suspect.cause, camera.name, camera.name + ' ' + words};
}

Doubt tag_size_doubt(double factor) {
  return {DoubtCause::kTagSize,
          {},
          "the tags seem to be " + whole(100 * (factor - 1)) +
              (factor > 1 ? "% larger" : "% smaller") +
              " than tag_size says; measure one across its black square, in metres"};
}

}  // namespace tagd
