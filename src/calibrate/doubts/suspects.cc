#include "calibrate/doubts/suspects.h"

#include <algorithm>

#include "detect/core/host_device.h"
#include "pose/cholesky.h"

namespace tagd {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// In twice the logarithm of how much likelier a suspect makes the frames.
constexpr double kLeastGain = 13;
constexpr double kLeastLead = 5;

constexpr int kMaxGuilty = 3;

std::vector<Suspect> suspects_of(const SetupFit& fit) {
  using enum DoubtCause;
  std::vector<Suspect> suspects = {{kTagSize, {}, Mistakes::kSize, 1, 0.035},
                                   {kHeading, {}, Mistakes::kHeading, 1, radians(4)}};
  // With one camera, a tipped robot is a wrong mount for all that anyone can tell.
  if (fit.on_floor.size() > 1) suspects.push_back({{}, {}, Mistakes::kTip, 3, 0});
  for (std::size_t camera = 0; Mistakes::count(camera) < fit.best.size(); ++camera) {
    suspects.push_back({kMount, camera, Mistakes::turn(camera), 3, radians(6.5)});
    suspects.push_back({kMount, camera, Mistakes::mount(camera), 3, 0.22});
    suspects.push_back({kLens, camera, Mistakes::focal(camera), 1, 0.05});
    suspects.push_back({kClock, camera, Mistakes::delay(camera), 1, 0.055});
  }
  return suspects;
}

/// What the frames and some priors say together.
struct Belief {
  VectorXd mean;
  MatrixXd covariance;
};

Belief belief_of(const SetupFit& fit, const VectorXd& sigmas) {
  const MatrixXd covariance = inverse_of(with_priors(fit.information, sigmas));
  return {covariance * fit.pull, covariance};
}

/// How a belief changes if one suspect's priors are loosened.
struct Trial {
  double gain;
  VectorXd mean;
  double size;
  double sigma;
};

Trial try_suspect(const Belief& belief, const Suspect& suspect, const VectorXd& sigmas,
                  const VectorXd& loose) {
  const Eigen::Index first = suspect.first;
  const Eigen::Index count = suspect.count;
  const MatrixXd own = belief.covariance.block(first, first, count, count);
  MatrixXd left = -own;
  double widening = 1;
  for (Eigen::Index i = 0; i < count; ++i) {
    const double before = sigmas[first + i];
    const double after = std::max(loose[first + i], before);
    // Loosening takes this much information away. A little stays, so that it has an inverse.
    const double taken = std::max(1 / squared(before) - 1 / squared(after), 1e-9);
    left(i, i) += 1 / taken;
    widening *= taken * squared(after / before);
  }
  const VectorXd own_mean = belief.mean.segment(first, count);
  const VectorXd push = solve_positive(left, own_mean);
  const MatrixXd growth = solve_positive(left, own);
  VectorXd mean = belief.mean;
  double variance = 0;
  for (Eigen::Index i = 0; i < count; ++i) {
    mean += belief.covariance.col(first + i) * push[i];
    variance = std::max(own(i, i) + own.col(i).dot(growth.col(i)), variance);
  }
  return {.gain = own_mean.dot(push) - std::log(widening * determinant_of(left)),
          .mean = mean,
          .size = mean.segment(first, count).norm(),
          .sigma = std::sqrt(variance)};
}

}  // namespace

VectorXd usual_sigmas(std::size_t cameras, const RobotOptions& robot,
                      const Uncertainty& uncertainty) {
  VectorXd sigmas(Mistakes::count(cameras));
  sigmas.head<5>() << 0.006, radians(std::max(robot.heading_sigma_deg, 0.5)), 0.01, radians(0.5),
      radians(0.5);
  const Vec6 of_mount =
      step_sigmas({std::max(robot.mount_sigma_m, 0.02), std::max(robot.mount_sigma_deg, 1.5)});
  for (std::size_t camera = 0; camera < cameras; ++camera)
    sigmas.segment<8>(Mistakes::mount(camera)) << of_mount,
        std::max(uncertainty.lens_sigma_percent, 1.0) / 100, 0.014;
  return sigmas;
}

std::vector<Suspicion> weigh_suspects(const SetupFit& fit, const VectorXd& usual) {
  const VectorXd loose = sigmas_of_mistakes((usual.size() - Mistakes::count(0)) / 8);
  std::vector<Suspicion> all;
  for (const Suspect& suspect : suspects_of(fit)) all.push_back({suspect, Suspicion::kOpen, {}});

  VectorXd sigmas = usual;
  std::vector<bool> is_judged(all.size());
  for (int round = 0; round <= kMaxGuilty; ++round) {
    const Belief belief = belief_of(fit, sigmas);
    std::vector<Trial> trials;
    for (const Suspicion& one : all)
      trials.push_back(try_suspect(belief, one.suspect, sigmas, loose));
    const auto best = static_cast<std::size_t>(std::ranges::max_element(trials, {}, &Trial::gain) -
                                               trials.begin());
    const bool is_last = !(trials[best].gain > kLeastGain) || round == kMaxGuilty;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto& [gain, mean, size, sigma] = trials[i];
      const bool is_rival =
          all[i].suspect.cause == all[best].suspect.cause && gain > trials[best].gain - kLeastLead;
      if (is_judged[i] || !(is_last || is_rival)) continue;
      is_judged[i] = true;
      all[i].mistakes = mean;
      // Beside the guilty, a suspect that adds nothing has lost its case.
      const bool is_cleared =
          size + sigma < all[i].suspect.least || (is_last && round > 0 && gain < 0);
      if (is_cleared) all[i].finding = Suspicion::kInnocent;
      if (!is_last && size > all[i].suspect.least) all[i].finding = Suspicion::kGuilty;
    }
    if (is_last) break;
    const Suspect& guilty = all[best].suspect;
    sigmas.segment(guilty.first, guilty.count) =
        loose.cwiseMax(usual).segment(guilty.first, guilty.count);
  }
  return all;
}

}  // namespace tagd
