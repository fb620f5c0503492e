#include "formats/layout/ros_bundles.h"

#include <cmath>

#include "pose/axes.h"

namespace tagd {
namespace {

Value chosen(const Value& bundles, std::string_view name) {
  const std::vector<Value> all = bundles.items();
  if (all.size() == 1) return all.front();
  std::string names;
  for (const Value& bundle : all) {
    const std::optional<Value> own = bundle.find({"name"});
    if (own && own->text() == name) return bundle;
    if (own) names.append(" ").append(own->text());
  }
  bundles.refuse(all.empty() ? "is empty" : "has several, so give the name of one:" + names);
}

/// As in apriltag_ros, what is left out is 0, and a quaternion may have any length.
Pose place_of(const Value& entry) {
  const auto number = [&](std::string_view key, double usual = 0) {
    const std::optional<Value> given = entry.find({key});
    return given ? given->number() : usual;
  };
  const double w = number("qw", 1);
  const double length = std::hypot(w, std::hypot(number("qx"), number("qy"), number("qz")));
  if (length == 0 || !std::isfinite(length)) entry.refuse("has a quaternion that is no rotation");
  return {{number("x"), number("y"), number("z")},
          {w / length, number("qx") / length, number("qy") / length, number("qz") / length}};
}

std::optional<double> size_of(const Value& entry, const Value& file) {
  if (const std::optional<Value> own = entry.find({"size"})) return own->number();
  if (!file.find({"standalone_tags"})) return std::nullopt;
  for (const Value& tag : file["standalone_tags"].items()) {
    if (tag["id"].integer() == entry["id"].integer()) return tag["size"].number();
  }
  return std::nullopt;
}

}  // namespace

Layout from_ros_bundles(const Value& file, std::string_view name) {
  Layout layout;
  for (const Value& entry : chosen(file["tag_bundles"], name)["layout"].items()) {
    entry.allow_only({"id", "size", "x", "y", "z", "qw", "qx", "qy", "qz", "name"});
    layout.tags.push_back({.id = entry["id"].integer(),
                           .pose = layout_pose_of(place_of(entry)),
                           .size_m = size_of(entry, file)});
  }
  return layout;
}

}  // namespace tagd
