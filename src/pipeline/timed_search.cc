#include "pipeline/timed_search.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "base/clock.h"

namespace tagd {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

FrameReport timed_search(Detector& detector, const Frame& frame, int repeat) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> times_ms;
  const auto search = [&]() -> const DetectionResult& {
    const Clock::time_point start = Clock::now();
    const DetectionResult& result = detector.detect(frame.view);
    times_ms.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    return result;
  };
  DetectionResult first = search();
  for (int run = 1; run < repeat; ++run) search();
  return {.source = frame.origin,
          .frame = frame.index,
          .capture_ns = frame.time.count(),
          .width = frame.view.width,
          .height = frame.view.height,
          .backend = detector.backend(),
          .detect_ms = median(std::move(times_ms)),
          .result = std::move(first),
          .topic = frame.topic,
          .decode_ms = to_ms(frame.decode_time)};
}

FramePool frame_pool_for(const Detector& detector) {
  return FramePool([&](std::size_t size_bytes) { return detector.allocate_frame(size_bytes); });
}

}  // namespace tagd
