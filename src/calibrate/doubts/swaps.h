#pragma once

#include <map>

#include "calibrate/doubts/setup_fit.h"

namespace tagd {

/// Learns which cameras are in each other's places, from the angles of their mounts.
class Swaps {
 public:
  void judge(const SetupFit& fit, std::span<const CheckedCamera> cameras);

  [[nodiscard]] bool are_suspected() const { return !candidates_.empty(); }

  /// One for each camera that may be out of place.
  [[nodiscard]] std::vector<Doubt> doubts(std::span<const CheckedCamera> cameras) const;

  /// For each camera that is out of place, the one whose mount it is on.
  using Mixup = std::map<std::size_t, std::size_t>;

 private:
  std::vector<Mixup> candidates_;  ///< Several fit while some cameras see no tags.
};

}  // namespace tagd
