#pragma once

#include <span>
#include <vector>

#include "render/scene.h"

namespace tagd {

/// A round room with tags on its wall, and a camera that wanders and turns in it for ever.
class SimWorld {
 public:
  /// The tags, with ids from 0, take the families in turn. Throws InputError if there is none.
  explicit SimWorld(std::span<const Family> families);

  /// What the camera sees, at 1280 x 800. It depends on nothing but the time.
  [[nodiscard]] Scene scene_at(double time_s) const;

 private:
  /// In the room, y points down, and the origin is at the camera's height above the middle.
  struct Panel {
    RigidTransform room_from_panel;
    double side_m;
    float light;
  };
  struct Tag {
    RigidTransform room_from_tag;
    Family family;
    int id;
  };

  std::vector<Panel> panels_;
  std::vector<Tag> tags_;
};

}  // namespace tagd
