#include <algorithm>
#include <numeric>

#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"

namespace tagd::cpu {
namespace {

/// Union-find in which the smallest run is the root, so a parent never comes after its child.
struct Forest {
  std::uint32_t* parents;

  [[nodiscard]] std::uint32_t root(std::uint32_t run) const {
    // Most trees are shallow, and two hops cost less than a mispredicted branch.
    run = parents[parents[run]];
    while (parents[run] != run) run = parents[run] = parents[parents[run]];
    return run;
  }

  void join(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t root_a = root(a);
    const std::uint32_t root_b = root(b);
    parents[root_a] = parents[root_b] = std::min(root_a, root_b);
  }
};

/// Calls visit(run, run_above) for the touching runs of rows y and y - 1, as numbered in their
/// strips.
template <typename Visit>
void for_each_link(const ViewPlanes& planes, int y, Visit visit) {
  const RowWord* row = planes.row(y);
  const RowWord* above = planes.row(y - 1);
  for (const RowWord* end = row + planes.words; row != end; ++row, ++above) {
    const RowLinks<Word> links(row->bits, row->bits.from_left(row[-1].bits), above->bits,
                               above->bits.from_left(above[-1].bits));
    for_each_bit(links.straight, [&](int x) { visit(row->run_at(x), above->run_at(x)); });
    for_each_bit(links.falling | links.rising, [&](int x) {
      const int falls = static_cast<int>(links.falling >> x & 1);
      visit(row->run_at(x - 1 + falls), above->run_at(x - falls));
    });
  }
}

/// Calls visit(run, run_above) across the top of every strip.
template <typename Visit>
void for_each_seam_link(const Workspace& work, Visit visit) {
  for (const Strip& strip : work.strips) {
    if (strip.first_row == 0) continue;
    for_each_link(work.views[strip.view], strip.first_row,
                  [&](std::uint32_t run, std::uint32_t above) {
                    visit(strip.first_run + run, (&strip)[-1].first_run + above);
                  });
  }
}

/// Points the runs of blobs under kMinBlobPx to kSmallBlob, or a fine texture would make a cluster
/// of every pixel. A run that may go on, in the next word or strip, counts as large enough.
void drop_small_blobs(const ViewPlanes& planes, Strip& strip, std::span<std::uint32_t> roots) {
  if (roots.size() > strip.blob_sizes_px.size()) strip.blob_sizes_px.resize(roots.size() * 3 / 2);
  std::uint8_t* sizes_px = strip.blob_sizes_px.data();
  std::fill_n(sizes_px, roots.size(), 0);
  const std::uint32_t first = strip.first_run;
  const std::uint32_t* root = roots.data();
  for (int y = strip.first_row; y < strip.end_row; ++y) {
    const int bonus_px = y == strip.first_row || y + 1 == strip.end_row ? kMinBlobPx : 0;
    for (const RowWord word : std::span(planes.row(y), planes.words)) {
      const Word continued = word.bits.known() & ~word.run_starts;
      for_each_bit(word.run_starts, [&](int x) {
        const int length_px = 1 + std::countr_one(continued >> x >> 1);
        const int credit_px = x + length_px == kWordPx ? kMinBlobPx : length_px + bonus_px;
        std::uint8_t& size_px = sizes_px[*root++ - first];
        size_px = lesser(size_px + credit_px, kMinBlobPx);
      });
    }
  }
  for (std::uint32_t& own : roots) own = sizes_px[own - first] < kMinBlobPx ? kSmallBlob : own;
}

}  // namespace

void number_runs(Workspace& work) {
  std::uint32_t runs = kSmallBlob + 1;
  for (Strip& strip : work.strips) {
    strip.first_run = runs;
    runs += strip.runs;
  }
  if (runs > work.parents.size()) work.parents.resize(runs + runs / 2);
}

void label_strip(Workspace& work, Strip& strip) {
  const Forest forest{work.parents.data()};
  const std::uint32_t first = strip.first_run;
  const std::span<std::uint32_t> own(forest.parents + first, strip.runs);
  std::iota(own.begin(), own.end(), first);
  with_best_instructions([&](SoloTeam) {
    for (int y = strip.first_row + 1; y < strip.end_row; ++y) {
      for_each_link(work.views[strip.view], y, [=](std::uint32_t run, std::uint32_t above) {
        forest.join(first + run, first + above);
      });
    }
  });
  for (std::uint32_t& parent : own) parent = forest.parents[parent];
  with_best_instructions([&](SoloTeam) { drop_small_blobs(work.views[strip.view], strip, own); });
}

void label_seams(Workspace& work) {
  // Only the strips' roots are written here, so every other run still points to one of them.
  const Forest forest{work.parents.data()};
  work.seam_roots.clear();
  for_each_seam_link(work, [&](std::uint32_t run, std::uint32_t above) {
    const std::uint32_t a = forest.root(run);
    const std::uint32_t b = forest.root(above);
    if (a == b) return;
    forest.parents[std::max(a, b)] = std::min(a, b);
    work.seam_roots.push_back(std::max(a, b));
  });
  for (const std::uint32_t joined : work.seam_roots) forest.parents[joined] = forest.root(joined);
}

}  // namespace tagd::cpu
