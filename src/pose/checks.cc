#include "pose/checks.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

namespace tagd {
namespace {

constexpr double kMaxDistanceM = 1e7;  // Room for map coordinates.

/// The upper limit catches most sizes that were given in millimetres or inches.
void check_size(const std::string& name, double size_m) {
  check_range(name + " in metres", size_m, 0.001, 5);
}

}  // namespace

void check_range(const std::string& name, double value, double low, double high) {
  if (value >= low && value <= high) return;
  std::ostringstream message;
  message << name << " is " << value << ", but must be from " << low << " to " << high;
  throw InputError(message.str());
}

void check_pose(const std::string& name, const Pose& pose) {
  for (const double coordinate_m : pose.translation_m) {
    check_range("a coordinate of " + name, coordinate_m, -kMaxDistanceM, kMaxDistanceM);
  }
  const auto& q = pose.rotation;
  check_range("the length of the quaternion of " + name,
              std::sqrt(std::inner_product(q.begin(), q.end(), q.begin(), 0.0)), 0.98, 1.02);
}

void check_sigma(const std::string& name, const PoseSigma& sigma) {
  check_range("the sigma_m of " + name, sigma.shift_m, 0, 1);
  check_range("the sigma_deg of " + name, sigma.turn_deg, 0, 20);
}

void check_layout(const Layout& layout) {
  check_range("the field's length", layout.length_m, 0, kMaxDistanceM);
  check_range("the field's width", layout.width_m, 0, kMaxDistanceM);
  std::map<int, std::set<std::optional<Family>>> families_of_id;
  for (const LayoutTag& tag : layout.tags) {
    const std::string name = "tag " + std::to_string(tag.id);
    if (tag.id < 0) throw InputError(name + " has a negative id");
    check_pose(name, tag.pose);
    if (tag.size_m) check_size("the size of " + name, *tag.size_m);
    if (tag.sigma) check_sigma(name, *tag.sigma);
    auto& families = families_of_id[tag.id];
    const bool is_new = families.insert(tag.family).second;
    if (!is_new || (families.size() > 1 && families.contains(std::nullopt))) {
      throw InputError(name + " is in the layout twice");
    }
  }
}

void check_tag_sizes(std::span<const TagSize> sizes) {
  std::set<std::pair<std::optional<Family>, std::optional<int>>> seen;
  for (const TagSize& size : sizes) {
    check_size("a tag size", size.size_m);
    if (!seen.emplace(size.family, size.id).second) {
      throw InputError("two sizes are given for the same tags (a decimal point is a dot)");
    }
  }
}

}  // namespace tagd
