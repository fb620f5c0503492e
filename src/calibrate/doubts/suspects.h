#pragma once

#include "calibrate/doubts/setup_fit.h"

// Which few mistakes explain the frames, if what was typed is otherwise as good as usual.

namespace tagd {

/// Some neighbouring mistakes, which are one to a person.
struct Suspect {
  std::optional<DoubtCause> cause;  ///< Nothing for a robot that is not on the floor just now.
  std::optional<std::size_t> camera;
  Eigen::Index first;
  Eigen::Index count;
  double least;  ///< Anything smaller does a pose little harm.

  bool operator==(const Suspect&) const = default;
};

struct Suspicion {
  enum Finding : std::uint8_t { kInnocent, kOpen, kGuilty };

  Suspect suspect;
  Finding finding;
  Eigen::VectorXd mistakes;  ///< All of them, if this suspect is among the guilty.
};

/// How far each value may be off in a sound set-up.
Eigen::VectorXd usual_sigmas(std::size_t cameras, const RobotOptions& robot,
                             const Uncertainty& uncertainty);

/// One for each suspect. If the frames cannot tell two cameras apart, both are guilty.
std::vector<Suspicion> weigh_suspects(const SetupFit& fit, const Eigen::VectorXd& usual);

}  // namespace tagd
