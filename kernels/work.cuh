#pragma once

#include <array>
#include <climits>
#include <cstdint>

#include "detect/core/cluster.h"
#include "detect/core/codebook.h"
#include "detect/core/decode.h"
#include "detect/core/find_index.h"
#include "detect/core/gray.h"
#include "detect/core/index_point.h"
#include "detect/core/quad_boundary_point.h"
#include "detect/core/quad_fit.h"
#include "detect/core/row_bits.h"
#include "detect/core/threshold.h"
#include "detect/core/view.h"
#include "detect/pattern/fit_result.h"
#include "detect/pattern/tag_plane.h"
#include "detect/second_look/rescue.h"
#include "detect/second_look/shortlist.h"

namespace tagd::gpu {

inline constexpr int kTilePatches = kTileSidePx / kPatchSidePx;  ///< Along a side.
inline constexpr int kMaxTileCracks = 2 * kTilePx;

/// A tile labels the blobs that reach its rim, and those within that have kMinBlobPx: black ones
/// from 0 upward and white ones from 255 downward.
inline constexpr int kTileLabels = 256;
inline constexpr int kTileRimPx = 4 * (kTileSidePx - 1);
inline constexpr int kMaxInnerBlobs = (kTilePx - kTileRimPx) / kMinBlobPx;
static_assert(kTileRimPx + kMaxInnerBlobs <= kTileLabels);
static_assert(std::uint64_t{kMaxViews} * squared(kMaxFrameSidePx / kTileSidePx) * kMaxTileCracks <=
                  INT_MAX,
              "an int indexes every per-tile array");

/// The views are made from whole words, some of which lie beyond the ends of a row.
inline constexpr int kImageMarginBytes = 256;

/// A cluster's parts hang in this many lists, which a warp walks side by side.
inline constexpr int kPartLists = 4;
inline constexpr int kNoPart = -1;
inline constexpr int kNoSlot = -1;

/// A view, cut into tiles. Tiles are numbered by rows, through all views of a frame.
struct TiledView {
  View view;
  int original;  ///< The first view with the same pixels. Only that one has them made.
  int width;
  int height;
  int tile_columns;
  int tile_rows;
  int first_tile;
  int first_block_row;  ///< In the grid of a kernel that gives each tile a block.

  [[nodiscard]] TAGD_HOST_DEVICE int tile(int column, int row) const {
    return first_tile + row * tile_columns + column;
  }

  /// Into Work::pixels and Work::labels.
  [[nodiscard]] TAGD_HOST_DEVICE int pixel_index(unsigned x, unsigned y) const {
    return tile(x / kTileSidePx, y / kTileSidePx) * kTilePx + y % kTileSidePx * kTileSidePx +
           x % kTileSidePx;
  }

  [[nodiscard]] TAGD_HOST_DEVICE int patch_index(int column, int row) const {
    return first_tile * squared(kTilePatches) + row * tile_columns * kTilePatches + column;
  }
};

/// Such that the least of each half, over several patches, gives the range of them all.
struct alignas(4) PatchRange {
  std::uint16_t low;
  std::uint16_t headroom;  ///< From the highest level to 255.
};

struct alignas(16) TileRow {
  RowBits<std::uint32_t> colors;
  RowBits<std::uint32_t> labelled;  ///< Without the blobs that are too small.
};

struct alignas(2) BlobCounts {
  std::uint8_t black;
  std::uint8_t white;
};

/// Cracks of one cluster that lie together in Work::sites.
struct alignas(16) ClusterPart {
  int first_site;
  int next;  ///< In one of its cluster's lists.
  std::uint16_t cracks;
  CrackSite any_site;  ///< Leads to the two blobs.
  std::uint16_t view;
  std::uint8_t tile_column;
  std::uint8_t tile_row;
};
static_assert(kMaxFrameSidePx / kTileSidePx <= UINT8_MAX + 1);

struct alignas(32) PartSums {
  ClusterSums sums;
};

/// A slot of the hash table of clusters. Every slot is empty between frames.
struct alignas(64) ClusterSlot {
  static constexpr unsigned long long kNoPair = ~0ULL;

  ClusterSums sums;
  std::array<int, kPartLists> lists = {kNoPart, kNoPart, kNoPart, kNoPart};
  unsigned long long blob_pair = kNoPair;
  unsigned long long padding = 0;  ///< Named, so that every bit of a slot is defined.
};

/// A cluster that passed the filter.
struct Candidate {
  Outline outline;
  std::array<int, kPartLists> lists;
};

/// Written only for a trace.
struct CandidateTrace {
  int count;
  bool fits;
  Quad quad;
  std::array<IndexPoint, kMaxOutlinePoints> points;
};

/// How long each list may get. No other buffer can fill, since each is as large as its worst case.
struct Capacities {
  int parts;
  int slot_bits;
  int candidates;
  int finds;
  int suspects;
};

/// How long each list wanted to be. An entry beyond the capacity is counted, but not written.
struct Counts {
  int parts;
  int parts_without_slot;
  int candidates;
  int finds;
  int suspects;
  int rescues;
};

/// What the host reads once a frame is done.
struct Report {
  Counts counts;
  int is_done;  ///< The host clears it, and the GPU sets it after all else.
};

/// Zero between frames.
struct Tallies {
  Counts counts;
  std::array<std::array<int, kRangeBins>, kMaxViews> patches_by_range;
};

/// A place's tries are read side by side, and the first that is a tag counts.
struct PlaceReadings {
  std::array<bool, second_look::Shortlist::kTries> are_tags;
  std::array<second_look::Reading, second_look::Shortlist::kTries> readings;
};

/// All that the kernels know: a view of a Workspace, passed by value.
struct Work {
  GrayView image;  ///< Without padding, and with kImageMarginBytes before and after it.
  FrameLens lens;
  std::array<TiledView, kMaxViews> views;
  int view_count;
  Polarities polarities;
  const CodebookView* codebooks;
  int codebook_count;
  Capacities capacities;

  std::uint8_t* pixels;  ///< Tile by tile, as are the five after `patches`.
  PatchRange* patches;
  TileRow* rows;
  std::uint8_t* labels;  ///< Defined only where TileRow::labelled says.
  BlobCounts* blob_counts;
  std::uint32_t* parents;  ///< The union-find forest over tile * kTileLabels + label.
  CrackSite* sites;
  ClusterPart* parts;
  PartSums* part_sums;
  ClusterSlot* slots;
  int* claimed_slots;  ///< By part: the slot that it was the first to use, or kNoSlot.
  Candidate* candidates;
  CandidateTrace* traces;  ///< Null unless a trace is wanted.
  Tallies* tallies;

  TagFind* finds;   ///< The same as host_finds, unless the plan is thorough.
  FindIndex index;  ///< Only if it is. It is empty between frames.

  // Null unless there is a second look. The last four have a part for each codebook.
  second_look::Suspect* suspects;
  second_look::Lineup* lineup;
  second_look::Proposals* proposals;
  second_look::Shortlist* shortlists;
  PlaceReadings* places;
  second_look::Rescue* rescues;  ///< In pinned memory.

  // In pinned memory.
  TagFind* host_finds;
  PatternFit* fits;  ///< Null unless the plan is thorough.
  Report* report;

  /// The forest's node for a labelled pixel.
  [[nodiscard]] TAGD_HOST_DEVICE std::uint32_t node_at(int pixel_index) const {
    return pixel_index / kTilePx * kTileLabels + labels[pixel_index];
  }
};

}  // namespace tagd::gpu
