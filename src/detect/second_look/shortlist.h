#pragma once

#include <array>
#include <cstdint>

#include "detect/core/find_index.h"
#include "detect/second_look/proposal.h"

namespace tagd::second_look {

/// The proposals that are read, by the place that they are for. The likeliest come first.
struct Shortlist {
  /// Their product bounds how many words are read from a frame.
  static constexpr int kMaxPlaces = 48;
  static constexpr int kTries = 3;

  struct Place {
    int count;  ///< 0 for a place that is not used.
    std::array<ProposalKey, kTries> tries;
  };

  std::array<Place, kMaxPlaces> places;
};

/// One team shares one of these; in a kernel it lies in shared memory.
class Shortlister {
 public:
  static constexpr int kPerSuspect = 2;
  static constexpr int kCapacity = kLineupSize * kPerSuspect;

  /// Leaves out what lies on a tag that was found.
  template <typename Team>
  TAGD_HOST_DEVICE void make(const Team& team, const Proposals& proposals, const FindIndex& found,
                             Shortlist& shortlist) {
    team.for_each(kLineupSize, [&](int suspect) { keep_likeliest(proposals, suspect); });
    const int count = team.select(kCapacity, kCapacity, slots_.data(), [&](int slot) {
      return kept_[slot].likeness > 0 && !found.covers(center(proposals[kept_[slot].key].corners));
    });
    team.split(count, [&](const auto& part, int own) {
      const Kept kept = kept_[slots_[own]];
      int rank = 0;
      part.for_each(count, [&](int other) {
        const float likeness = kept_[slots_[other]].likeness;
        rank +=
            static_cast<int>(other < own ? likeness >= kept.likeness : likeness > kept.likeness);
      });
      rank = part.sum(rank);
      part.for_each(1, [&](int) { entries_[rank].key = kept.key; });
    });
    team.for_each(count, [&](int i) {
      const Corners& corners = proposals[entries_[i].key].corners;
      entries_[i].middle = center(corners);
      entries_[i].area_px = area(corners);
    });
    gather_by_place(team, count, shortlist);
  }

 private:
  struct Kept {
    float likeness;
    ProposalKey key;
  };

  struct Entry {
    ProposalKey key;
    Vec2 middle;
    float area_px;
  };

  TAGD_HOST_DEVICE void keep_likeliest(const Proposals& proposals, int suspect) {
    Kept first{};
    Kept second{};
    TAGD_UNROLL
    for (int i = 0; i < 2 * kWays; ++i) {
      const ProposalKey key{static_cast<std::uint8_t>(suspect), i >= kWays,
                            static_cast<std::uint8_t>(i % kWays)};
      const Kept next{i < kGridWay || suspect < kMaxLargeSuspects ? proposals[key].likeness : 0,
                      key};
      if (next.likeness > second.likeness) second = next.likeness > first.likeness ? first : next;
      if (next.likeness > first.likeness) first = next;
    }
    kept_[kPerSuspect * suspect] = first;
    kept_[kPerSuspect * suspect + 1] = second;
  }

  template <typename Team>
  TAGD_HOST_DEVICE void gather_by_place(const Team& team, int count, Shortlist& shortlist) {
    team.split(count, [&](const auto& part, int own) {
      int leader = own;
      part.for_each(own, [&](int other) {
        if (share_a_place(entries_[own], entries_[other])) leader = lesser(leader, other);
      });
      leader = part.least(leader);
      part.for_each(1, [&](int) { leaders_[own] = leader; });
    });
    const int places = team.select(count, Shortlist::kMaxPlaces, slots_.data(),
                                   [&](int own) { return leaders_[own] == own; });
    team.split(Shortlist::kMaxPlaces, [&](const auto& part, int index) {
      Shortlist::Place& place = shortlist.places[index];
      int tries = 0;
      int own = index < places ? slots_[index] : count;
      while (own < count && tries < Shortlist::kTries) {
        part.for_each(1, [&](int) { place.tries[tries] = entries_[own].key; });
        ++tries;
        int next = count;
        part.for_each(count, [&](int other) {
          if (other > own && leaders_[other] == slots_[index]) next = lesser(next, other);
        });
        own = part.least(next);
      }
      part.for_each(1, [&](int) { place.count = tries; });
    });
  }

  TAGD_HOST_DEVICE static bool share_a_place(const Entry& a, const Entry& b) {
    constexpr float kMaxApartSides = 0.35F;
    constexpr float kMaxAreaRatio = 2;
    const float smaller_px = lesser(a.area_px, b.area_px);
    return dot(a.middle - b.middle, a.middle - b.middle) < squared(kMaxApartSides) * smaller_px &&
           greater(a.area_px, b.area_px) < kMaxAreaRatio * smaller_px;
  }

  std::array<Kept, kCapacity> kept_;
  std::array<std::uint16_t, kCapacity> slots_;
  std::array<Entry, kCapacity> entries_;  ///< From the likeliest.
  std::array<int, kCapacity> leaders_;    ///< The first entry that shares an entry's place.
};

}  // namespace tagd::second_look
