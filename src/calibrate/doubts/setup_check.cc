#include "calibrate/doubts/setup_check.h"

#include <functional>

#include "base/text.h"
#include "calibrate/doubts/moved_tags.h"
#include "calibrate/doubts/sentences.h"
#include "calibrate/doubts/swaps.h"
#include "calibrate/survey/model/spacings.h"
#include "pose/camera_view.h"

namespace tagd {
namespace {

constexpr double kWindowS = 8;
constexpr std::size_t kMaxFrames = 512;
constexpr std::size_t kMaxSpacings = 1024;
constexpr std::size_t kMaxTagsOfAFrame = 12;

/// Of the checks: so many must there be, and so large a share must no mistake explain.
constexpr double kLeastChecks = 5;
constexpr double kMaxUnexplainedShare = 0.45;

constexpr double kMaxFloorHeightM = 0.25;

}  // namespace

struct SetupCheck::State {
  /// A doubt stands until the frames clear it, and not just while they show it.
  struct Standing {
    Suspect suspect;
    Doubt doubt;
  };

  RobotOptions robot;
  Uncertainty uncertainty;
  std::vector<CheckedCamera> cameras = {};
  std::deque<FrameFit> frames = {};
  std::map<std::pair<int, int>, std::pair<double, Spacing>> spacings = {};  ///< With their times.
  MovedTags moved_tags = {};
  std::vector<MovedTag> moved = {};
  Eigen::VectorXd mistakes = Eigen::VectorXd::Zero(Mistakes::count(0));
  bool was_on_floor = false;

  std::optional<Doubt> of_layout = {};
  Swaps swaps = {};
  std::vector<Standing> standing = {};

  std::size_t index_of(const Evidence& evidence) {
    const auto known = std::ranges::find(cameras, evidence.camera, &CheckedCamera::name);
    if (known != cameras.end() && known->mount == evidence.mount && known->lens == evidence.lens)
      return known - cameras.begin();
    if (known != cameras.end()) *this = {robot, uncertainty};  // The user has changed something.
    cameras.push_back({evidence.camera, evidence.lens, evidence.mount});
    mistakes.conservativeResizeLike(Eigen::VectorXd::Zero(Mistakes::count(cameras.size())));
    return cameras.size() - 1;
  }

  void add(const Evidence& evidence) {
    const std::size_t camera = index_of(evidence);
    if (!evidence.view) return;
    if (std::optional<FrameFit> fit = fit_frame(evidence, uncertainty)) {
      fit->camera = camera;
      frames.insert(std::ranges::upper_bound(frames, fit->time_s, {}, &FrameFit::time_s), *fit);
    }
    moved_tags.add(evidence, moved);
    const std::span all(evidence.view->sightings);
    const std::span sightings = all.first(std::min(all.size(), kMaxTagsOfAFrame));
    for (const Sighting& one : sightings) {
      for (const Sighting& other : sightings) {
        if (one.id >= other.id || spacings.size() >= kMaxSpacings) continue;
        spacings[{one.id, other.id}] = {
            evidence.time_s,
            {(one.minima[0].pose.translation - other.minima[0].pose.translation).norm(),
             (one.layout_from_tag.translation - other.layout_from_tag.translation).norm()}};
      }
    }
  }

  void forget_all_but_around(double time_s) {
    std::erase_if(
        frames, [&](const FrameFit& frame) { return std::abs(frame.time_s - time_s) > kWindowS; });
    while (frames.size() > kMaxFrames) frames.pop_front();
    std::erase_if(spacings, [&](const auto& entry) {
      return std::abs(entry.second.first - time_s) > kWindowS;
    });
  }

  void judge_layout(const SetupFit& fit) {
    Spacings recent;
    for (const auto& [ids, entry] : spacings) recent[ids] = entry.second;
    const auto [kind, size_factor] = judge_spacings(recent);
    const bool is_unexplained =
        fit.checks >= kLeastChecks && fit.unexplained > kMaxUnexplainedShare * fit.checks;
    // A mount that is far off takes the fit a while, and leaves the tags' spacings right.
    if (kind == SpacingVerdict::kOtherLayout ||
        (is_unexplained && kind == SpacingVerdict::kUnsure)) {
      of_layout = {DoubtCause::kLayout,
                   {},
                   "most tags are not where the layout says; check that it is this field's, and "
                   "this year's"};
    } else if (kind == SpacingVerdict::kOtherSize) {
      of_layout = tag_size_doubt(size_factor);
    } else if (kind == SpacingVerdict::kFits && !is_unexplained) {
      of_layout.reset();
    }
  }

  /// A robot may climb or tip. But if it never was on the floor, the layout's origin is elsewhere.
  std::optional<Doubt> floor_doubt(const Suspicion& tip) {
    const double height_m = tip.mistakes[Mistakes::kTip];
    was_on_floor = was_on_floor || std::abs(height_m) < kMaxFloorHeightM;
    if (was_on_floor || tip.finding != Suspicion::kGuilty) return std::nullopt;
    return Doubt{DoubtCause::kLayout,
                 {},
                 "the robot seems to be at a z of " + with_decimals(height_m, 2) +
                     " m; with on_floor, the layout's origin must be on the floor"};
  }

  void judge_suspects(const SetupFit& fit) {
    for (const Suspicion& one :
         weigh_suspects(fit, usual_sigmas(cameras.size(), robot, uncertainty))) {
      std::optional<Doubt> doubt = one.suspect.cause ? std::nullopt : floor_doubt(one);
      if (one.suspect.cause && one.finding == Suspicion::kGuilty) doubt = doubt_of(one, cameras);
      if (doubt || one.finding == Suspicion::kInnocent || !one.suspect.cause)
        std::erase_if(standing, [&](const Standing& old) { return old.suspect == one.suspect; });
      if (doubt) standing.push_back({one.suspect, *doubt});
    }
  }

  [[nodiscard]] std::vector<Doubt> doubts() const {
    if (of_layout) return {*of_layout};
    std::vector<Doubt> all = swaps.doubts(cameras);
    for (const auto& [suspect, doubt] : standing) {
      if (std::ranges::none_of(all, std::bind_front(&Doubt::is_like, doubt))) all.push_back(doubt);
    }
    return all;
  }
};

SetupCheck::SetupCheck(const RobotOptions& robot, const Uncertainty& uncertainty)
    : state_(std::make_unique<State>(State{robot, uncertainty})) {}

SetupCheck::~SetupCheck() = default;

Verdict SetupCheck::judge(std::span<const Evidence> news) {
  State& state = *state_;
  for (const Evidence& evidence : news) state.add(evidence);
  if (!news.empty()) {
    state.forget_all_but_around(news.back().time_s);
    const SetupFit fit =
        fit_setup(state.frames, state.cameras, state.robot.on_floor, state.mistakes);
    state.mistakes = fit.best;
    state.judge_layout(fit);
    state.swaps.judge(fit, state.cameras);
    // Either would make every other value look wrong too.
    if (state.of_layout) state.swaps = {};
    if (state.of_layout || state.swaps.are_suspected()) {
      state.standing.clear();
    } else {
      state.judge_suspects(fit);
    }
  }
  Verdict verdict = {state.doubts(), {}};
  const auto spoils_places = [](const Doubt& doubt) {
    return doubt.cause == DoubtCause::kLayout || doubt.cause == DoubtCause::kTagSize ||
           doubt.cause == DoubtCause::kLens;
  };
  if (std::ranges::any_of(verdict.doubts, spoils_places)) state.moved_tags = {};
  verdict.moved_tags = state.moved = state.moved_tags.moved(state.uncertainty);
  return verdict;
}

}  // namespace tagd
