#include "pipeline/frame_search.h"

#include <algorithm>

#include "base/clock.h"
#include "formats/image/decode.h"

namespace tagd {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

void FrameSearch::decode_ahead(const Frame& frame) {
  const FrameBuffer& buffer = *frame.buffer;
  if (!buffer.jpeg().empty() && (!is_for_gpu(buffer) || was_last_refused_)) frame.on_host(pool_);
}

FrameSize FrameSearch::size_of(const Frame& frame) {
  decode_ahead(frame);
  return frame.buffer->size(pool_);
}

void FrameSearch::search(const Frame& frame, int repeat, FrameReport& report) {
  std::vector<double> decodings_ms;
  std::vector<double> totals_ms;
  bool is_on_gpu = is_for_gpu(*frame.buffer);
  for (int i = 0; i < repeat; ++i) {
    std::optional<Run> run = is_on_gpu ? run_on_jpeg(*frame.buffer) : std::nullopt;
    is_on_gpu = run.has_value();
    if (!run) run = run_on_pixels(frame, i > 0);
    if (i == 0) report.result = *run->result;
    decodings_ms.push_back(run->decode_ms);
    totals_ms.push_back(run->total_ms);
  }
  report.decode_ms = median(std::move(decodings_ms));
  report.detect_ms = median(std::move(totals_ms)) - report.decode_ms;
  if (!frame.buffer->jpeg().empty()) report.decoder = is_on_gpu ? "gpu" : "libjpeg";
}

bool FrameSearch::is_for_gpu(const FrameBuffer& buffer) const {
  return buffer.is_baseline_jpeg() && detector_.backend() == Backend::kCuda;
}

std::optional<FrameSearch::Run> FrameSearch::run_on_jpeg(const FrameBuffer& buffer) try {
  const std::chrono::nanoseconds start = monotonic_now();
  const DetectionResult& result = detector_.detect_jpeg(buffer.jpeg());
  was_last_refused_ = false;
  return Run{&result, result.decode_ms, to_ms(monotonic_now() - start)};
} catch (const InputError&) {
  was_last_refused_ = true;
  return std::nullopt;
}

FrameSearch::Run FrameSearch::run_on_pixels(const Frame& frame, bool decodes_again) {
  const FrameBuffer& buffer = *frame.buffer;
  const bool stays_on_device = buffer.on_device() && detector_.backend() == Backend::kCuda;
  Pixels pixels = stays_on_device ? Pixels{{}, *buffer.on_device()} : frame.on_host(pool_);
  std::chrono::nanoseconds decoding = buffer.decode_time();
  if (decodes_again && !buffer.jpeg().empty()) {
    const std::chrono::nanoseconds start = monotonic_now();
    pixels = decode({buffer.jpeg(), Compression::kJpeg}, pool_);
    decoding = monotonic_now() - start;
  }
  const std::chrono::nanoseconds start = monotonic_now();
  const DetectionResult& result = detector_.detect(pixels.view);
  return {&result, to_ms(decoding), to_ms(decoding + monotonic_now() - start)};
}

}  // namespace tagd
