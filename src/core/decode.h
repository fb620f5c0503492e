#pragma once

#include <cstdint>

#include "core/cell_reader.h"
#include "core/codebook.h"
#include "core/edge_refine.h"
#include "core/geometry.h"
#include "core/gray.h"
#include "core/host_device.h"
#include "core/quad_fit.h"
#include "core/view.h"

namespace tagd {

/// A tag as one view found it.
struct TagFind {
  Corners corners;  ///< From the upright tag's top left.
  float margin;
  std::uint16_t id;
  Family family;
  std::uint8_t hamming;
};

/// Tries a quad as a tag of one family. Most quads fail the first reading, before any refining.
template <typename Team>
TAGD_HOST_DEVICE bool decode_quad(const Team& team, CellReader& reader, const GrayView& image,
                                  const Quad& quad, View view, const CodebookView& book,
                                  TagFind& find) {
  if (quad.reversed != book.reversed) return false;
  CellReading reading = reader.read(team, image, quad.corners, book);
  if (!reading.looks_like_tag) return false;

  const RefineEffort coarse{12, static_cast<float>(view.scale) + 2};
  Corners corners =
      refine_edges(team, image, quad.corners, book.reversed, book.border_cells, coarse);
  const CellReading second = reader.read(team, image, corners, book);
  if (second.match.hamming() <= reading.match.hamming()) reading = second;
  if (!reading.match.found()) return false;

  const RefineEffort fine{64, 4};
  corners = refine_edges(team, image, corners, book.reversed, book.border_cells, fine);
  for (int i = 0; i < reading.match.quarter_turns(); ++i) corners = turned(corners);
  find = {corners, reading.margin, static_cast<std::uint16_t>(reading.match.id()), book.family,
          static_cast<std::uint8_t>(reading.match.hamming())};
  return true;
}

}  // namespace tagd
