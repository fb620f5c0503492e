#include "service/setup/live_calibration.h"

#include <pthread.h>

#include <algorithm>

#include "base/clock.h"
#include "base/system/thread_priority.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using Phase = LiveCalibration::Phase;

constexpr auto kFrameCheckInterval = 30ms;
constexpr auto kOutageAfter = 2s;
constexpr auto kPauseAfter = 5s;  ///< Since a page last asked.
constexpr auto kGiveUpAfter = 10min;

}  // namespace

void LiveCalibration::start(const CameraSettings& camera, const Board& board, FitModel model) {
  if (const auto state = state_.lock();
      state->phase == Phase::kCollecting || state->phase == Phase::kFitting) {
    throw InputError("'" + state->camera.name + "' is being calibrated; finish or cancel that");
  }
  thread_ = {};
  slot_.replace({camera.name});
  is_finishing_ = false;
  last_watched_ = monotonic_now();
  const auto state = state_.lock();
  *state = {Phase::kCollecting, camera};
  stop_ = {};
  thread_ =
      std::jthread([this, stop = stop_.get_token(), board, model] { run(stop, board, model); });
}

void LiveCalibration::cancel() {
  const auto state = state_.lock();
  stop_.request_stop();
  *state = {};
}

void LiveCalibration::apply(const Settings& settings) {
  const auto state = state_.lock();
  const auto is_its_camera = [&](const CameraSettings& any) {
    return any.can_replace(state->camera);
  };
  if (state->phase == Phase::kIdle || std::ranges::any_of(settings.cameras, is_its_camera)) return;
  stop_.request_stop();
  *state = state->phase == Phase::kEnded
               ? State()
               : State{.phase = Phase::kEnded,
                       .camera = state->camera,
                       .problem = "the camera's settings changed meanwhile; start again"};
}

LiveCalibration::State LiveCalibration::watch() {
  last_watched_ = monotonic_now();
  return state_.copy();
}

void LiveCalibration::offer(const Publication& publication) {
  const auto slot = slot_.lock();
  if (slot->camera == publication.report.source && wants_picture_.exchange(false))
    slot->picture = publication.frame.buffer;
}

void LiveCalibration::run(const std::stop_token& stop, const Board& board, FitModel model) {
  pthread_setname_np(pthread_self(), "calibrate");
  lower_this_threads_priority();
  const auto tell = [&](const LensProgress& progress) {
    update(stop, [&](State& state) { state.progress = progress; });
  };
  std::optional<JudgedLens> lens;
  std::string problem;
  try {
    lens = search_for_lens(
        board, model, [&] { return next_picture(stop); }, tell, stop);
  } catch (const std::exception& error) {
    problem = error.what();
  }
  wants_picture_ = false;
  slot_.replace({});
  update(stop, [&](State& state) {
    state = {Phase::kEnded, state.camera, state.progress, std::move(lens), problem};
  });
}

/// It looks by the clock, so that a camera's thread need not wake it.
std::shared_ptr<const FrameBuffer> LiveCalibration::next_picture(const std::stop_token& stop) {
  const std::chrono::nanoseconds start = monotonic_now();
  while (!stop.stop_requested() && !is_finishing_) {
    const std::chrono::nanoseconds unwatched = monotonic_now() - last_watched_.load();
    if (unwatched > kGiveUpAfter) throw Error("no page was open for ten minutes; start again");
    wants_picture_ = unwatched < kPauseAfter;
    sleep_until(monotonic_now() + kFrameCheckInterval, stop);
    if (auto picture = std::exchange(slot_.lock()->picture, {})) return picture;
    if (monotonic_now() < start + kOutageAfter) continue;
    update(stop, [](State& state) {
      state.progress.advice = "the camera gives no pictures; the views so far are kept";
    });
  }
  wants_picture_ = false;
  update(stop, [](State& state) { state.phase = Phase::kFitting; });
  return nullptr;
}

void LiveCalibration::update(const std::stop_token& stop,
                             const std::function<void(State&)>& change) {
  const auto state = state_.lock();
  if (!stop.stop_requested()) change(*state);
}

}  // namespace tagd
