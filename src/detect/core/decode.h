#pragma once

#include <cstdint>

#include "detect/core/cell_reader.h"
#include "detect/core/codebook.h"
#include "detect/core/edge_refine.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/host_device.h"
#include "detect/core/quad_fit.h"
#include "detect/core/view.h"

namespace tagd {

/// A tag as one view found it.
struct TagFind {
  Corners corners;  ///< From the upright tag's top left.
  float corner_sigma_px;
  float margin;
  std::uint16_t id;
  std::uint8_t codebook;  ///< In the plan.
  std::uint8_t hamming;
  std::int16_t view;    ///< From kMaxViews on, the place in the second look's shortlist.
  std::int16_t strays;  ///< See CellReader::count_strays; 0 if it was not measured.
};
static_assert(sizeof(TagFind) == sizeof(Corners) + 16,
              "a kernel copies it whole, so it has no padding");

/// Whether `other` is a better find of the same tag. Of two that coincide, only one is the better.
/// Families compete too, since one with a thicker border can be read with the thinner.
TAGD_HOST_DEVICE bool supersedes(const TagFind& other, const TagFind& find) {
  if (other.id != find.id) return false;
  const float own_area = area(find.corners);
  const float other_area = area(other.corners);
  const bool nested = greater(own_area, other_area) > 3 * lesser(own_area, other_area);
  if (nested || !contains(other.corners, center(find.corners)) ||
      !contains(find.corners, center(other.corners)))
    return false;
  if (other.hamming != find.hamming) return other.hamming < find.hamming;
  if (other.view != find.view) return other.view < find.view;
  if (other.margin != find.margin) return other.margin > find.margin;
  return other_area > own_area;
}

/// Tries a quad as a tag of one family. Most quads fail the first reading, before any refining.
/// Checking the sides is for a search that will not fit the pattern.
template <typename Team>
TAGD_HOST_DEVICE bool decode_quad(const Team& team, CellReader& reader, const GrayView& image,
                                  const Quad& quad, View view, const CodebookView& book,
                                  bool checks_sides, TagFind& find) {
  if (quad.reversed != book.reversed) return false;
  const bool by_ratio = view.contrast == ViewContrast::kRatio;
  CellReading reading;
  RefinedQuad refined{quad.corners, 0};
  // One loop, so that a kernel holds one copy of each step.
  TAGD_NO_UNROLL
  for (int pass = 0; pass < 2; ++pass) {
    // Better corners change nothing about large cells that were all read right.
    constexpr int kLargeCellPx = 5;
    if (reading.match.hamming() > 0 ||
        area(quad.corners) < static_cast<float>(squared(kLargeCellPx * book.border_cells))) {
      const CellReading next = reader.read(team, image, refined.corners, book, by_ratio);
      if (next.match.hamming() <= reading.match.hamming()) reading = next;
    }
    if (pass == 0 ? !reading.looks_like_tag : !reading.match.found()) return false;
    const RefineEffort effort =
        pass == 0 ? RefineEffort{16, static_cast<float>(view.scale) + 2} : RefineEffort{48, 4};
    refined = refine_edges(team, image, refined.corners, book.reversed, book.border_cells, effort);
  }

  find = {.corners = turned(refined.corners, reading.match.quarter_turns()),
          .corner_sigma_px = refined.corner_sigma_px,
          .margin = reading.margin,
          .id = static_cast<std::uint16_t>(reading.match.id()),
          .codebook = static_cast<std::uint8_t>(book.index),
          .hamming = static_cast<std::uint8_t>(reading.match.hamming()),
          .view = static_cast<std::int16_t>(quad.view),
          .strays = static_cast<std::int16_t>(
              checks_sides ? reader.count_strays(team, image, refined.corners, book, reading) : 0)};
  return true;
}

}  // namespace tagd
