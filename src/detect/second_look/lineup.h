#pragma once

#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "detect/core/find_index.h"
#include "detect/second_look/suspect.h"

namespace tagd::second_look {

/// The suspects that get a second look: first the large and then the small, each from the likeliest
/// and filled up with rank 0. Their numbers bound the work on a frame.
inline constexpr int kMaxLargeSuspects = 48;
inline constexpr int kMaxSmallSuspects = 144;
inline constexpr int kLineupSize = kMaxLargeSuspects + kMaxSmallSuspects;
using Lineup = std::array<Suspect, kLineupSize>;

/// A suspect that lies on a tag that was found loses its rank.
TAGD_HOST_DEVICE void acquit_if_found(Suspect& suspect, const FindIndex& found) {
  if (found.covers(suspect.box().middle())) suspect.rank = 0;
}

/// One team shares one of these; in a kernel it lies in shared memory.
class LineupChooser {
 public:
  static constexpr int kPoolSize = 256;

  /// Fills the lineup's part for the large or for the small `suspects`, which may be in any order.
  template <typename Team>
  TAGD_HOST_DEVICE void choose(const Team& team, std::span<const Suspect> suspects, bool are_large,
                               Lineup& lineup) {
    const int size = fill_pool(team, suspects, are_large);
    const int first = are_large ? 0 : kMaxLargeSuspects;
    const int room = are_large ? kMaxLargeSuspects : kMaxSmallSuspects;
    team.for_each(size, [&](int own) {
      int rank = 0;
      for (int other = 0; other < size; ++other)
        rank += static_cast<int>(keys_[other] + static_cast<int>(other < own) > keys_[own]);
      const Suspect suspect = ranked_[rank] = pool_[own];
      lefts_[rank] = suspect.left;
      tops_[rank] = suspect.top;
      rights_[rank] = suspect.left + suspect.width;
      bottoms_[rank] = suspect.top + suspect.height;
    });
    // Several views see the same outline.
    team.for_each(size, [&](int own) {
      int least_px = INT_MAX;
      for (int other = 0; other < own; ++other) {
        least_px = lesser(least_px, std::abs(lefts_[other] - lefts_[own]) +
                                        std::abs(tops_[other] - tops_[own]) +
                                        std::abs(rights_[other] - rights_[own]) +
                                        std::abs(bottoms_[other] - bottoms_[own]));
      }
      is_distinct_[own] = least_px > (ranked_[own].width + ranked_[own].height) / kAlikeShare;
    });
    const int count =
        team.select(size, room, chosen_.data(), [&](int i) { return is_distinct_[i]; });
    team.for_each(room,
                  [&](int i) { lineup[first + i] = i < count ? ranked_[chosen_[i]] : Suspect{}; });
  }

 private:
  static constexpr int kBins = 64;
  static constexpr int kAlikeShare = 6;

  /// Takes whole bins of ranks, from the highest, for as long as they fit.
  template <typename Team>
  TAGD_HOST_DEVICE int fill_pool(const Team& team, std::span<const Suspect> suspects,
                                 bool are_large) {
    const auto bin_of = [&](int i) { return suspects[i].rank / (Suspect::kRanks / kBins); };
    const int count = static_cast<int>(suspects.size());
    team.for_each(kBins, [&](int bin) {
      by_rank_[bin] = 0;
      if (bin == 0) size_ = 0;
    });
    team.for_each(count, [&](int i) {
      if (suspects[i].is_large() == are_large) team.add_to(by_rank_[bin_of(i)], 1);
    });
    int left_out = 0;
    team.for_each(kBins, [&](int bin) {
      int taken = 0;
      for (int other = 0; other < kBins; ++other) taken += other >= bin ? by_rank_[other] : 0;
      if (taken > kPoolSize) left_out = greater(left_out, bin);
    });
    left_out = team.most(left_out);

    team.for_each(count, [&](int i) {
      if (suspects[i].is_large() != are_large || bin_of(i) <= left_out) return;
      const Suspect suspect = suspects[i];
      const int slot = team.add_to(size_, 1);
      pool_[slot] = suspect;
      keys_[slot] = 2 * suspect.precedence();  // The last bit decides between equal suspects.
    });
    return size_;
  }

  template <typename T>
  using Pool = std::array<T, kPoolSize>;

  std::array<int, kBins> by_rank_;
  int size_;
  Pool<Suspect> pool_;
  Pool<std::int64_t> keys_;
  Pool<std::uint16_t> chosen_;
  // From the likeliest.
  Pool<Suspect> ranked_;
  Pool<bool> is_distinct_;
  Pool<int> lefts_;
  Pool<int> tops_;
  Pool<int> rights_;
  Pool<int> bottoms_;
};

}  // namespace tagd::second_look
