#include "draw/bundle_art.h"

#include <algorithm>
#include <cmath>

#include "detect/families/family_table.h"
#include "pose/axes.h"

namespace tagd {
namespace {

constexpr double kMmPerM = 1000;

/// A tag of this size is whole in an ordinary camera's picture from 0.15 m.
constexpr double kLastTagM = 0.045;

/// How well a printer places a tag on a sheet that lies flat.
constexpr PoseSigma kPrintSigma = {0.0002, 0.1};

/// The middle of tagCustom48h12 is a square of this many cells that carry no bit.
constexpr int kHoleCells = 2;

/// A tag on the page, with millimetres to the right and down.
struct PlacedTag {
  const LayoutTag& tag;
  Pose place;  ///< With its printed axes.

  [[nodiscard]] double cell_mm() const {
    return kMmPerM * *tag.size_m / family_table(*tag.family).border_cells;
  }

  /// Of all its cells, a white ring among them.
  [[nodiscard]] double side_mm() const { return cell_mm() * family_table(*tag.family).total_cells; }

  /// For a point that is given from its middle.
  [[nodiscard]] Point on_page(Point own_mm) const {
    const Vector3 point_m = place.transform({own_mm.x / kMmPerM, own_mm.y / kMmPerM, 0});
    return {point_m[0] * kMmPerM, point_m[1] * kMmPerM};
  }

  /// Where the corners of a square around another's middle are from its own.
  [[nodiscard]] Quadrangle square_of(const PlacedTag& other, double square_mm) const {
    const PlacedTag relative = {other.tag, place.inverse().compose(other.place)};
    Quadrangle corners = rectangle(-square_mm / 2, -square_mm / 2, square_mm, square_mm);
    for (Point& corner : corners) corner = relative.on_page(corner);
    return corners;
  }
};

constexpr double kSlackMm = 0.05;

bool is_in_hole(const PlacedTag& inner, const PlacedTag& outer) {
  const double reach_mm = kHoleCells * outer.cell_mm() / 2 + kSlackMm;
  return outer.tag.family == Family::kTagCustom48h12 &&
         std::ranges::all_of(outer.square_of(inner, inner.side_mm()), [&](Point corner) {
           return std::max(std::abs(corner.x), std::abs(corner.y)) <= reach_mm;
         });
}

/// Two white rings may lie on each other, so only the ink of one must keep off the other.
bool touches(const PlacedTag& inked, const PlacedTag& other) {
  const double ink_mm = tag_artwork(*inked.tag.family, 0, kMmPerM * *inked.tag.size_m).width_mm;
  const auto is_beyond_a_side = [](const Quadrangle& corners, double side_mm) {
    const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
    return std::max({left.x, -right.x, top.y, -bottom.y}) >= side_mm / 2 - kSlackMm;
  };
  return !is_beyond_a_side(other.square_of(inked, ink_mm), other.side_mm()) &&
         !is_beyond_a_side(inked.square_of(other, other.side_mm()), ink_mm);
}

std::vector<PlacedTag> placed_on_page(const Layout& layout) {
  constexpr double kFlatM = 0.001;
  constexpr double kFlatRad = 0.01;
  const LayoutTag& first = layout.tags.front();
  const Pose page_from_layout = first.pose.compose(kPrintedAxes).inverse();
  std::vector<PlacedTag> placed;
  for (const LayoutTag& tag : layout.tags) {
    const Pose place = page_from_layout.compose(tag.pose).compose(kPrintedAxes);
    if (std::abs(place.translation_m[2]) > kFlatM ||
        std::hypot(place.rotation[1], place.rotation[2]) > kFlatRad / 2) {
      throw InputError("the bundle is not flat: tag " + std::to_string(tag.id) +
                       " is not in the plane of tag " + std::to_string(first.id));
    }
    placed.push_back({tag, place});
  }
  return placed;
}

/// Says whether another tag lies in its hole.
bool check_room(const PlacedTag& tag, const std::vector<PlacedTag>& all) {
  bool holds_a_tag = false;
  for (const PlacedTag& other : all) {
    holds_a_tag = holds_a_tag || is_in_hole(other, tag);
    if (&other == &tag || is_in_hole(other, tag) || is_in_hole(tag, other) || !touches(tag, other))
      continue;
    throw InputError("tag " + std::to_string(tag.tag.id) + " lies on tag " +
                     std::to_string(other.tag.id) + " or on its margin");
  }
  return holds_a_tag;
}

void add_ink(Artwork& page, const PlacedTag& placed, bool holds_a_tag) {
  const LayoutTag& tag = placed.tag;
  const Artwork own = tag_artwork(*tag.family, tag.id, kMmPerM * *tag.size_m);
  const double half_mm = own.width_mm / 2;
  const auto is_of_hole = [&](Point corner) {
    return std::max(std::abs(corner.x - half_mm), std::abs(corner.y - half_mm)) <
           kHoleCells * placed.cell_mm() / 2 + kSlackMm;
  };
  for (Quadrangle cell : own.ink) {
    if (holds_a_tag && std::ranges::all_of(cell, is_of_hole)) continue;
    for (Point& corner : cell) corner = placed.on_page({corner.x - half_mm, corner.y - half_mm});
    page.ink.push_back(cell);
  }
  page.clear_mm = std::max(page.clear_mm, own.clear_mm);
}

}  // namespace

Layout landing_pad(PadKind kind, Family family, int first_id, double largest_m) {
  const FamilyTable& table = family_table(family);
  if (kind == PadKind::kInside && family != Family::kTagCustom48h12)
    throw InputError("only tagCustom48h12 has room for a tag inside");
  Layout pad;
  const auto add = [&](double size_m, double x_m, double y_m) {
    pad.tags.push_back({first_id + static_cast<int>(pad.tags.size()),
                        layout_pose_of({{x_m, y_m, 0}}), family, size_m, kPrintSigma});
  };
  const double ratio = kind == PadKind::kInside ? 1.0 * table.total_cells / kHoleCells : 4;
  std::vector<double> sizes_m = {largest_m, largest_m / ratio};
  while (sizes_m.back() > kLastTagM) sizes_m.push_back(sizes_m.back() / ratio);
  if (kind == PadKind::kInside) {
    for (const double size_m : sizes_m) add(size_m, 0, 0);
    return pad;
  }

  // Below the large tag is a row: the smallest, with pairs of ever larger ones to its sides.
  const double cells = table.total_cells + (table.reversed_border ? 1 : 0);
  const auto half_m = [&](double size_m) { return size_m * cells / table.border_cells / 2; };
  add(largest_m, 0, half_m(largest_m) + half_m(sizes_m[1]));
  add(sizes_m.back(), 0, 0);
  double edge_m = half_m(sizes_m.back());
  for (std::size_t i = sizes_m.size() - 2; i > 0; edge_m += 2 * half_m(sizes_m[i--])) {
    for (const int side : {-1, 1}) add(sizes_m[i], side * (edge_m + half_m(sizes_m[i])), 0);
  }
  return pad;
}

Artwork bundle_artwork(const Bundle& bundle) {
  const std::vector<PlacedTag> placed = placed_on_page(bundle.layout);
  Artwork page;
  for (const PlacedTag& tag : placed) add_ink(page, tag, check_room(tag, placed));
  Point least = page.ink.front().front();
  for (const Quadrangle& cell : page.ink) {
    for (const Point corner : cell)
      least = {std::min(least.x, corner.x), std::min(least.y, corner.y)};
  }
  for (Quadrangle& cell : page.ink) {
    for (Point& corner : cell) {
      corner = {corner.x - least.x, corner.y - least.y};
      page.width_mm = std::max(page.width_mm, corner.x);
      page.height_mm = std::max(page.height_mm, corner.y);
    }
  }
  const LayoutTag& first = bundle.layout.tags.front();
  page.title = "A bundle of " + std::to_string(placed.size()) + " tags: keep it flat";
  page.note = "Its " + std::string(family_name(*first.family)) + " with the id " +
              std::to_string(first.id) + " has a size of " + length_text(kMmPerM * *first.size_m) +
              " mm.";
  return page;
}

}  // namespace tagd
