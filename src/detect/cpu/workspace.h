#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "detect/core/cluster.h"
#include "detect/core/crack.h"
#include "detect/core/row_bits.h"
#include "detect/core/threshold.h"
#include "detect/core/view.h"
#include "detect/cpu/cluster_table.h"
#include "detect/second_look/suspect.h"

namespace tagd::cpu {

using Word = std::uint64_t;
inline constexpr int kWordPx = 64;

/// Run 0 stands for every blob that is too small to matter.
inline constexpr std::uint32_t kSmallBlob = 0;

/// Threads work on strips of this many rows, as a kernel's blocks work on tiles.
inline constexpr int kStripRows = 32;

/// 64 thresholded pixels of a row, and where their runs are in the numbering of their strip.
struct RowWord {
  RowBits<Word> bits;
  Word run_starts;
  std::uint32_t runs_before;

  /// The last run to start at or before pixel `bit`, which may be -1.
  [[nodiscard]] std::uint32_t run_at(int bit) const {
    return runs_before + std::popcount(bit < 0 ? 0 : run_starts << (kWordPx - 1 - bit)) - 1;
  }
};

/// What the stages keep of one view. Rows are padded to whole words, and columns to whole patches,
/// with copies of the last pixel.
struct ViewPlanes {
  ViewPlanes(View view, int frame_width, int frame_height, const ViewPlanes* alike);

  View view;
  const ViewPlanes* original;  ///< An earlier view that has the pixels and patches, or null.
  int width;
  int height;
  int words;  ///< In a row.
  std::vector<std::uint8_t> pixels;
  std::vector<std::uint8_t> patch_lows;
  std::vector<std::uint8_t> patch_highs;
  std::vector<RowWord> row_words;  ///< An empty word lies before and after each row.
  int contrast_floor = 0;

  [[nodiscard]] const ViewPlanes& source() const { return original != nullptr ? *original : *this; }
  [[nodiscard]] int padded_width() const { return words * kWordPx; }
  [[nodiscard]] int patch_columns() const { return padded_width() / kPatchSidePx; }
  [[nodiscard]] int patch_rows() const { return divide_up(height, kPatchSidePx); }
  [[nodiscard]] std::ptrdiff_t pixel_offset(int y) const {
    return std::ptrdiff_t{y} * padded_width();
  }
  [[nodiscard]] std::ptrdiff_t patch_offset(int y) const {
    return std::ptrdiff_t{y} * patch_columns();
  }
  [[nodiscard]] RowWord* row(int y) { return &row_words[1 + y * (words + 1)]; }
  [[nodiscard]] const RowWord* row(int y) const { return &row_words[1 + y * (words + 1)]; }
};

/// Cracks side by side in a row: one link in a cluster's list.
struct CrackSpan {
  std::uint16_t x;
  std::uint16_t y;
  std::uint16_t count;
  Gradient gradient;
  std::int32_t next;  ///< In the same strip, or kNoLink.
};

/// Aligned so that two threads' strips share no cache line.
struct alignas(64) Strip {
  int view = 0;
  int first_row = 0;
  int end_row = 0;
  std::array<int, kRangeBins> patches_by_range{};
  std::uint32_t first_run = 0;  ///< Runs are numbered through all views of a frame.
  std::uint32_t runs = 0;
  std::vector<std::uint8_t> blob_sizes_px;  ///< By root run, up to kMinBlobPx.
  std::vector<CrackSpan> spans;
  int span_count = 0;
  ClusterTable parts;  ///< The parts of clusters in this strip; each heads a list of spans.
  // Clusters and candidates are listed by the strip that has their first part.
  std::size_t end_cluster = 0;
  std::size_t first_candidate = 0;
  std::size_t end_candidate = 0;

  /// A list leaps about in the spans, and would wait for memory at each link.
  void prefetch_spans() const {
    constexpr int kSpansPerLine = 64 / sizeof(CrackSpan);
    for (int i = 0; i < span_count; i += kSpansPerLine) __builtin_prefetch(&spans[i], 0, 2);
  }
};

/// A link in a cluster's list of parts.
struct PartLink {
  const Strip* strip;
  std::int32_t first_span;
  std::int32_t next;
};

/// A cluster that passed the filter.
struct Candidate {
  Outline outline;
  std::int32_t first_part;
};

/// The buffers for frames of one size. Lists keep their memory from frame to frame.
struct Workspace {
  Workspace(std::span<const View> view_list, int frame_width, int frame_height);

  int width;
  int height;
  std::vector<std::uint8_t> gray;  ///< Only for frames that are not grey already.
  std::vector<ViewPlanes> views;
  std::vector<Strip> strips;              ///< View by view, from the top.
  std::vector<std::uint32_t> parents;     ///< The union-find forest over runs.
  std::vector<std::uint32_t> seam_roots;  ///< Roots in their strips that a seam gave a parent.
  ClusterTable clusters;                  ///< Each heads a list in part_links.
  std::vector<PartLink> part_links;
  std::vector<Candidate> candidates;
  std::vector<second_look::Suspect> suspects;

  /// The strip that holds row y, which is in `strip` or is the row below it.
  [[nodiscard]] static const Strip& holder(const Strip& strip, int y) {
    return (&strip)[y < strip.end_row ? 0 : 1];
  }

  template <typename Visit>
  void for_each_crack(const Candidate& candidate, Visit visit) const {
    for (int part = candidate.first_part; part != kNoLink; part = part_links[part].next) {
      const std::vector<CrackSpan>& spans = part_links[part].strip->spans;
      for (int at = part_links[part].first_span; at != kNoLink; at = spans[at].next) {
        const CrackSpan span = spans[at];
        for (int i = 0; i < span.count; ++i) visit(Crack{span.x + i, span.y, span.gradient});
      }
    }
  }
};

/// The smallest run of the blob, once the label stage is done: a run points to its root in its
/// strip, and that to the blob's.
inline std::uint32_t blob_of(const std::uint32_t* parents, std::uint32_t run) {
  return parents[parents[run]];
}

template <typename Visit>
void for_each_bit(Word word, Visit visit) {
  for (; word != 0; word &= word - 1) visit(std::countr_zero(word));
}

}  // namespace tagd::cpu
