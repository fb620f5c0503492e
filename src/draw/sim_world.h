#pragma once

#include <span>
#include <vector>

#include "draw/scene.h"
#include "tagd/layout.h"

namespace tagd {

/// A round room with tags on its wall, and a robot that wanders and turns in it for ever. Poses
/// have x forward, y left and z up, and the room's origin is the middle of its floor.
class SimWorld {
 public:
  /// Of a camera that is given no other.
  static constexpr Pose kMount = {.translation_m = {0, 0, 0.8}};

  /// The tags, with ids from 0, take the families in turn. Throws InputError if there is none.
  explicit SimWorld(std::span<const Family> families);

  /// That of every camera: a pinhole of 1280 x 800.
  [[nodiscard]] static Lens lens();

  [[nodiscard]] static Pose robot_at(double time_s);

  /// With each tag's family and size.
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// What a camera on the robot sees. It depends on nothing but the arguments.
  [[nodiscard]] Scene scene_at(double time_s, const Pose& mount = kMount) const;

  /// The same for a robot that is anywhere in the room.
  [[nodiscard]] Scene scene_from(const Pose& robot, const Pose& mount,
                                 std::uint64_t noise_seed) const;

 private:
  struct Panel {
    Pose pose;  ///< As a tag's in a layout.
    double side_m;
    float light;
  };

  std::vector<Panel> panels_;
  Layout layout_;
};

}  // namespace tagd
