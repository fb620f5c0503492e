#include "tagd/detector.h"

#include <array>

#include "detect/cpu/cpu_search.h"
#include "detect/frame_check.h"
#include "detect/merge.h"
#include "detect/plan.h"
#include "detect/stage_pictures.h"
#include "kernels/cuda_search.h"

namespace tagd {

struct Detector::State {
  DetectorOptions options;  ///< With the back end decided.
  SearchPlan plan;
  std::string backend_note;
  /// The oldest frame in flight is in the first. The second is made when it is first needed.
  std::array<std::unique_ptr<Search>, kMaxFramesInFlight> searches;
  int in_flight = 0;
  Merger merger;
  DetectionResult result;

  explicit State(const DetectorOptions& wanted) : options(wanted), plan(make_plan(wanted)) {
    choose_backend();
    next_search();
  }

  void choose_backend() {
    if (options.backend == Backend::kCpu) {
      backend_note = "as requested";
      return;
    }
    try {
      backend_note = probe_gpu();
      options.backend = Backend::kCuda;
    } catch (const GpuError& error) {
      if (options.backend == Backend::kCuda) throw;
      backend_note = error.what();
      options.backend = Backend::kCpu;
    }
  }

  Search& next_search() {
    std::unique_ptr<Search>& search = searches.at(in_flight);
    if (!search) {
      search = options.backend == Backend::kCuda ? make_cuda_search(plan, options.gpu_wait)
                                                 : make_cpu_search(plan, options.threads);
    }
    return *search;
  }

  void require_idle() const {
    if (in_flight > 0) throw InputError("a frame is in flight; collect it first");
  }

  void require_room() const {
    if (in_flight == kMaxFramesInFlight) {
      throw InputError("two frames are in flight; collect one first");
    }
  }
};

Detector::Detector(const DetectorOptions& options) : state_(std::make_unique<State>(options)) {}
Detector::Detector(Detector&& other) noexcept = default;
Detector& Detector::operator=(Detector&& other) noexcept = default;
Detector::~Detector() = default;

const DetectionResult& Detector::detect(const FrameView& frame) {
  state_->require_idle();
  submit(frame);
  return collect();
}

const DetectionResult& Detector::detect_jpeg(std::span<const std::uint8_t> bytes) {
  state_->require_idle();
  submit_jpeg(bytes);
  return collect();
}

void Detector::submit_jpeg(std::span<const std::uint8_t> bytes) {
  state_->require_room();
  state_->next_search().start_jpeg(bytes);
  ++state_->in_flight;
}

void Detector::submit(const FrameView& frame) {
  state_->require_room();
  const FrameView checked = checked_frame(frame);
  state_->next_search().start(checked);
  ++state_->in_flight;
}

void Detector::submit_after(CUstream_st* stream, const FrameView& frame) {
  state_->require_room();
  const FrameView checked = checked_frame(frame);
  state_->next_search().follow(stream);
  submit(checked);
}

const DetectionResult& Detector::collect() {
  if (state_->in_flight == 0) throw InputError("no frame is in flight; submit one first");
  Search& oldest = *state_->searches[0];
  if (--state_->in_flight > 0) std::swap(state_->searches[0], state_->searches[1]);
  const SearchResult found = oldest.finish();
  state_->merger.merge(state_->plan, found, state_->result.detections);
  state_->result.buffers_grew = found.buffers_grew;
  state_->result.width = found.width;
  state_->result.height = found.height;
  state_->result.decode_ms = found.decode_ms;
  return state_->result;
}

FrameMemory Detector::allocate_frame(std::size_t size_bytes) const {
  if (backend() == Backend::kCuda) return allocate_pinned(size_bytes);
  return std::make_unique_for_overwrite<std::uint8_t[]>(size_bytes);
}

std::vector<StagePicture> Detector::draw_stages(const FrameView& frame) {
  state_->require_idle();
  return draw_trace(state_->next_search().trace(checked_frame(frame)), state_->plan.views);
}

Backend Detector::backend() const { return state_->options.backend; }

const std::string& Detector::backend_note() const { return state_->backend_note; }

}  // namespace tagd
