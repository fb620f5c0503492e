#include "kernels/cuda_search.h"

#include <array>
#include <chrono>
#include <optional>

#include "detect/backend/search.h"
#include "kernels/jpeg/decoder.cuh"
#include "kernels/stages.cuh"
#include "kernels/support/cuda_resources.cuh"
#include "kernels/support/frame_copy.cuh"
#include "kernels/support/waiter.cuh"
#include "kernels/trace.cuh"
#include "kernels/workspace.cuh"

namespace tagd::gpu {
namespace {

struct Stage {
  std::string_view name;
  void (*enqueue)(const Launch&);
};

constexpr std::array kGraphStages = {Stage{"views", enqueue_views},
                                     Stage{"threshold+label", enqueue_label},
                                     Stage{"seams+boundary", enqueue_boundary},
                                     Stage{"cluster", enqueue_cluster},
                                     Stage{"order+fit+decode", enqueue_examine},
                                     Stage{"pattern+second look", enqueue_thorough},
                                     Stage{"report", enqueue_report}};

class CudaSearch final : public Search {
 public:
  CudaSearch(const SearchPlan& plan, GpuWait wait) : plan_(plan), waiter_(wait) {}

  /// A frame in flight still uses the caller's pixels and this search's buffers.
  ~CudaSearch() override { static_cast<void>(cudaStreamSynchronize(stream())); }

  void follow(cudaStream_t other) override {
    check(cudaEventRecord(followed_.get(), other), "marking the caller's stream");
    check(cudaStreamWaitEvent(stream(), followed_.get()), "waiting for the caller's stream");
  }

  void start(const FrameView& frame) override {
    take_on(frame);
    // Only here: by the time that a frame is searched again, its event may be gone.
    enqueue_wait(frame, stream());
    enqueue_frame();
  }

  void start_jpeg(std::span<const std::uint8_t> bytes) override {
    const auto start = std::chrono::steady_clock::now();
    packer_.open(bytes);
    take_on({nullptr, packer_.width(), packer_.height()});
    if (!decoder_ || !decoder_->suits(packer_)) {
      jpeg_graph_.reset();
      decoder_.reset();
      decoder_.emplace(packer_, stream());
    }
    decoder_->upload(packer_);
    packing_time_ = std::chrono::steady_clock::now() - start;
    enqueue_frame();
  }

  SearchResult finish() override {
    for (bool grew = false;; grew = true) {
      const Work& work = workspace_->work();
      waiter_.wait(work.report->is_done);
      const double decode_ms = is_jpeg() ? packing_time_.count() + decoder_->checked_time_ms() : 0;
      const std::optional<Capacities> larger = grown_to_fit(work.capacities, work.report->counts);
      if (!larger) {
        const std::size_t finds = work.report->counts.finds;
        return {frame_.width,
                frame_.height,
                {work.host_finds, finds},
                {work.fits, work.fits == nullptr ? 0 : finds},
                {work.rescues, static_cast<std::size_t>(work.report->counts.rescues)},
                grew,
                decode_ms};
      }
      rebuild(larger);
      enqueue_frame();
    }
  }

  Trace trace(const FrameView& frame) override {
    start(frame);
    finish();
    Workspace traced(plan_, frame.width, frame.height, workspace_->work().capacities, stream());
    traced.prepare_trace();
    upload(traced.gray());
    const Branches branches;
    for (const Stage& stage : kGraphStages) stage.enqueue(traced.launch(branches));
    check(cudaStreamSynchronize(stream()), "tracing a frame");
    return copy_trace(traced);
  }

  std::vector<StageTime> time_stages(const FrameView& frame) override {
    start(frame);
    finish();
    std::array<Event, kGraphStages.size() + 2> marks;
    for (Event& mark : marks) mark = make_event(cudaEventDefault);
    const Branches branches;
    const GraphExec graph = record_graph(stream(), [&] {
      for (std::size_t i = 0; i <= kGraphStages.size(); ++i) {
        check(cudaEventRecordWithFlags(marks[i + 1].get(), stream(), cudaEventRecordExternal),
              "marking a stage");
        if (i < kGraphStages.size()) kGraphStages[i].enqueue(workspace_->launch(branches));
      }
    });
    for (int run = 0; run < 2; ++run) {  // A graph's first launch also uploads it.
      check(cudaEventRecord(marks[0].get(), stream()), "marking a stage");
      upload(workspace_->gray());
      check(cudaGraphLaunch(graph.get(), stream()), "launching the graph");
      check(cudaStreamSynchronize(stream()), "timing a frame");
    }
    std::vector<StageTime> times;
    for (std::size_t i = 0; i <= kGraphStages.size(); ++i) {
      float ms = 0;
      check(cudaEventElapsedTime(&ms, marks[i].get(), marks[i + 1].get()),
            "reading a stage's time");
      times.push_back({i == 0 ? "upload" : kGraphStages[i - 1].name, ms});
    }
    return times;
  }

 private:
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  [[nodiscard]] bool is_jpeg() const { return frame_.data == nullptr; }

  void take_on(const FrameView& frame) {
    const bool fits = workspace_ && frame.width == frame_.width && frame.height == frame_.height;
    // A frame that the lens refuses must leave the buffers as they are.
    if (!fits) static_cast<void>(plan_.frame_lens(frame.width, frame.height));
    frame_ = frame;
    if (!fits) rebuild(std::nullopt);
  }

  void rebuild(std::optional<Capacities> capacities) {
    graph_.reset();
    jpeg_graph_.reset();
    workspace_.reset();
    workspace_ =
        std::make_unique<Workspace>(plan_, frame_.width, frame_.height, capacities, stream());
  }

  void upload(std::uint8_t* gray) {
    if (is_gray8(frame_)) return enqueue_copy(frame_, gray, stream());
    FrameView staged = frame_;
    staged.stride_bytes = row_bytes(frame_);
    const std::size_t size_bytes = staged.stride_bytes * frame_.height;
    if (staging_bytes_ < size_bytes) {
      staging_ = make_device_memory(size_bytes);
      staging_bytes_ = size_bytes;
    }
    staged.data = staging_.get();
    enqueue_copy(frame_, staging_.get(), stream());
    enqueue_gray(staged, gray, stream());
  }

  void enqueue_frame() {
    GraphExec& graph = is_jpeg() ? jpeg_graph_ : graph_;
    if (!graph) {
      const Branches branches;
      graph = record_graph(stream(), [&] {
        if (is_jpeg()) decoder_->enqueue_decoding(workspace_->gray());
        for (const Stage& stage : kGraphStages) stage.enqueue(workspace_->launch(branches));
      });
    }
    workspace_->work().report->is_done = 0;
    if (!is_jpeg()) upload(workspace_->gray());
    check(cudaGraphLaunch(graph.get(), stream()), "launching the graph");
    waiter_.mark(stream());
  }

  const SearchPlan& plan_;
  Stream stream_ = make_stream();
  Waiter waiter_;
  Event followed_ = make_event(cudaEventDisableTiming);
  FrameView frame_;       ///< Of a JPEG, only the size.
  DeviceMemory staging_;  ///< For a frame that is not grey.
  std::size_t staging_bytes_ = 0;
  std::unique_ptr<Workspace> workspace_;
  GraphExec graph_;

  jpeg::Packer packer_;
  std::optional<jpeg::GpuDecoder> decoder_;
  std::chrono::duration<double, std::milli> packing_time_ = {};
  GraphExec jpeg_graph_;
};

}  // namespace
}  // namespace tagd::gpu

std::unique_ptr<tagd::Search> tagd::make_cuda_search(const SearchPlan& plan, GpuWait wait) {
  return std::make_unique<gpu::CudaSearch>(plan, wait);
}
