#include "service/review/review.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/log.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kRestTick = 200ms;
constexpr auto kGrowthTick = 500ms;

/// Between two looks at the timeline, which may have changed.
constexpr int kFramesInABatch = 256;

/// Pictures are recorded at a lower rate than results, and only they can be replayed.
constexpr std::int64_t kComparedReachUs = 1'000'000;

}  // namespace

Review::Review(std::span<const std::filesystem::path> inputs,
               std::unique_ptr<Comparison> comparison)
    : overview_(Overview(Timeline(inputs))),
      compared_({comparison ? comparison->settings_file().filename().string() : ""}) {
  reader_ = std::jthread([this](const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "review reader");
    try {
      sketch(stop);
      read(stop);
    } catch (const std::exception& error) {
      log_error(std::string("cannot read on for the review: ") + error.what());
    }
  });
  if (!comparison) return;
  comparer_ = std::jthread([this, work = std::move(comparison)](const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "review replay");
    try {
      compare(*work, stop);
    } catch (const std::exception& error) {
      compared_.lock()->problem = error.what();
    }
    compared_.lock()->progress = 1;
  });
}

std::vector<std::string> Review::problems() const { return timeline().problems(); }

bool Review::may_go_on(const std::stop_token& stop) const {
  while (monotonic_now() > rest_time_.load() && !stop.stop_requested())
    sleep_until(monotonic_now() + kRestTick, stop);
  return !stop.stop_requested();
}

void Review::sketch(const std::stop_token& stop) {
  constexpr std::int64_t kMinStepBytes = 1 << 20;
  const Timeline whole = timeline();
  std::int64_t all_bytes = 0;
  for (const Segment& segment : whole.segments()) all_bytes += segment.end_offset;
  const std::int64_t step_bytes = std::max(kMinStepBytes, all_bytes / Overview::kSketchFrames);
  for (const Segment& segment : whole.segments()) {
    try {
      ResultReader reader(segment.file);
      for (std::int64_t offset = 0; offset < segment.end_offset && may_go_on(stop);) {
        reader.seek(offset);
        const std::optional<RecordedResult> frame = reader.next();
        if (!frame) break;
        overview_.lock()->add_to_sketch(*frame, segment.position_of(frame->capture_us));
        offset = frame->offset + step_bytes;
      }
    } catch (const InputError&) {
      // Reading it will tell what is wrong.
    }
  }
}

void Review::read(const std::stop_token& stop) {
  TimelineReader reader(timeline());
  for (int count = 0; may_go_on(stop); ++count) {
    const std::optional<TimedResult> frame = reader.next();
    if (!frame || count % kFramesInABatch == 0 || reader.has_losses())
      overview_.lock()->catch_up(reader);
    if (frame) {
      if (const McapMap* attachments = reader.take_new_attachments())
        overview_.lock()->add_setup(frame->position_us, RecordedSetup::of(*attachments));
      overview_.lock()->add(*frame);
      continue;
    }
    if (!reader.timeline().is_unfinished()) return;
    sleep_until(monotonic_now() + kGrowthTick, stop);
    reader.follow_growth();
  }
}

void Review::compare(Comparison& comparison, const std::stop_token& stop) {
  while (may_go_on(stop)) {
    const std::optional<Comparison::Result> result = comparison.next(timeline());
    const auto compared = compared_.lock();
    compared->problem = comparison.problem();
    if (!result) return;
    compared->series.add(result->camera, result->sample);
    compared->progress = std::min(comparison.progress(), 0.99);
  }
}

std::string Review::summary() const {
  JsonWriter json;
  overview_.lock()->write_summary(json.open('{'));
  if (const auto compared = compared_.lock(); !compared->name.empty()) {
    json.key("compared").open('{').key("name").text(compared->name);
    json.key("progress").with_decimals(compared->progress, 4);
    json.key("problem").text(compared->problem).close('}');
  }
  return json.close('}').take();
}

std::string Review::plots(const Span& span) const {
  JsonWriter json;
  overview_.lock()->write_plots(json.open('{'), span);
  compared_.lock()->series.write_paths(json.key("compared_paths"), span, 2 * kComparedReachUs);
  return json.close('}').take();
}

std::string Review::layout(std::size_t setup) const {
  return to_json(overview_.lock()->setup(setup).layout);
}

std::string Review::moment(const FrameChoice& choice) {
  const Timeline whole = timeline();
  const std::vector<std::string> cameras = overview_.lock()->cameras();
  const Moment moment(whole, files_, choice, cameras);
  const std::size_t number = overview_.lock()->setup_at(moment.position_us());
  const RecordedSetup setup = overview_.lock()->setup(number);
  JsonWriter json;
  moment.write(json.open('{'), setup);
  json.key("setup").integer(static_cast<std::int64_t>(number));
  const auto compared = compared_.lock();
  if (const PlotSample* pose = compared->series.pose_near(moment.position_us(), kComparedReachUs)) {
    json.key("compared").open('{').key("position_us").integer(pose->position_us);
    json.key("x_m").with_decimals(pose->x_m, 4).key("y_m").with_decimals(pose->y_m, 4);
    json.key("yaw_rad").with_decimals(pose->yaw_rad, 4).close('}');
  }
  return json.close('}').take();
}

std::string Review::picture(std::size_t segment, std::int64_t offset, const std::string& camera) {
  const Timeline whole = timeline();
  if (segment >= whole.segments().size()) throw InputError("there is no such picture");
  return picture_at(whole.segments()[segment], files_, offset, camera);
}

}  // namespace tagd
