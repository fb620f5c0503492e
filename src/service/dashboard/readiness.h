#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pipeline/settings.h"
#include "pipeline/status/status.h"

// Whether the robot can go to its match. docs/guides/dashboard.md lists the checks.

namespace tagd {

/// From the best to the worst.
enum class Fitness : std::uint8_t { kGood, kWarning, kBad };

struct Finding {
  Fitness fitness;
  std::string text;
  std::string cure = {};  ///< Empty if it is good.
  bool is_cured_in_setup = false;
};

struct ReadinessCheck {
  std::string name;
  std::vector<Finding> findings;  ///< At least one.

  [[nodiscard]] Fitness fitness() const;
};

std::vector<ReadinessCheck> check_readiness(const Settings& settings, const ServiceStatus& status);

std::string to_json(const std::vector<ReadinessCheck>& checks);

}  // namespace tagd
