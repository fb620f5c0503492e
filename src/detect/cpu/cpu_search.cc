#include "detect/cpu/cpu_search.h"

#include <chrono>
#include <exception>
#include <mutex>

#include "detect/core/gray_copy.h"
#include "detect/cpu/stages.h"
#include "detect/cpu/trace.h"
#include "detect/jpeg/serial_decoder.h"

namespace tagd::cpu {
namespace {

using Clock = std::chrono::steady_clock;

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

class CpuSearch final : public Search {
 public:
  CpuSearch(const SearchPlan& plan, int threads) : plan_(plan), threads_(threads) {
    for (const Codebook& book : plan.codebooks) books_.push_back(book.view());
  }

  void follow(CUstream_st* /*stream*/) override {
    throw InputError("the CPU back end cannot wait for a CUDA stream");
  }

  void start(const FrameView& frame) override {
    if (frame.ready != nullptr) throw InputError("the CPU back end cannot wait for a CUDA event");
    decode_ms_ = 0;
    run(frame, [](std::string_view) {});
  }

  void start_jpeg(std::span<const std::uint8_t> bytes) override {
    const Clock::time_point start = Clock::now();
    const FrameView frame = decoder_.decode(bytes);
    decode_ms_ = ms_since(start);
    run(frame, [](std::string_view) {});
  }

  SearchResult finish() override {
    return {work_->width, work_->height, finds_, fits_, false, decode_ms_};
  }

  Trace trace(const FrameView& frame) override {
    start(frame);
    return copy_trace(*work_);
  }

  std::vector<StageTime> time_stages(const FrameView& frame) override {
    std::vector<StageTime> times;
    auto last = Clock::now();
    run(frame, [&](std::string_view stage) {
      times.push_back({stage, ms_since(last)});
      last = Clock::now();
    });
    return times;
  }

 private:
  template <typename StageDone>
  void run(const FrameView& frame, StageDone done) {
    if (!work_ || work_->width != frame.width || work_->height != frame.height) {
      lens_ = plan_.frame_lens(frame.width, frame.height);
      work_.reset();
      work_ = std::make_unique<Workspace>(plan_.views, frame.width, frame.height);
    }
    Workspace& work = *work_;
    const GrayView image = to_gray(frame);
    done("gray");
    in_parallel(work.strips,
                [&](Strip& strip) { make_view(image, work.views[strip.view], strip); });
    set_contrast_floors(work);
    done("views");
    in_parallel(work.strips, [&](Strip& strip) { threshold(work.views[strip.view], strip); });
    done("threshold");
    number_runs(work);
    in_parallel(work.strips, [&](Strip& strip) { label_strip(work, strip); });
    label_seams(work);
    done("label");
    in_parallel(work.strips, [&](Strip& strip) { find_boundaries(work, strip); });
    done("boundary");
    select_clusters(work, plan_.polarities());
    done("cluster");
    finds_.clear();
    in_parallel(work.candidates, [&](const Candidate& candidate) { examine(image, candidate); });
    done("order+fit+decode");
    if (!plan_.fits_patterns) return;
    sort_rivals(finds_);
    fits_.resize(finds_.size());
    in_parallel(finds_, [&](const TagFind& find) {
      PatternFit& fit = fits_[&find - finds_.data()];
      fit.outcome = PatternFit::kSuperseded;
      if (!is_superseded(finds_, find)) fit_pattern(image, lens_, books_[find.codebook], find, fit);
    });
    done("pattern");
  }

  GrayView to_gray(const FrameView& frame) {
    if (is_gray8(frame)) {
      return {static_cast<const std::uint8_t*>(frame.data),
              static_cast<std::ptrdiff_t>(frame.stride_bytes), frame.width, frame.height};
    }
    const std::ptrdiff_t width = frame.width;
    work_->gray.resize(width * frame.height);
    std::uint8_t* gray = work_->gray.data();
#pragma omp parallel for num_threads(threads_)
    for (int top = 0; top < frame.height; top += kStripRows) {
      copy_as_gray(frame, top, lesser(top + kStripRows, frame.height), gray);
    }
    return {gray, width, frame.width, frame.height};
  }

  void examine(const GrayView& image, const Candidate& candidate) {
    const View view = plan_.views[candidate.outline.view];
    OutlinePoints storage;
    Quad quad;
    if (!fit_quad(order_points(*work_, candidate, storage), candidate.outline, view, quad)) return;

    for (const CodebookView& book : books_) {
      TagFind find;
      if (!decode(image, quad, view, book, find)) continue;
      const std::lock_guard lock(mutex_);
      finds_.push_back(find);
    }
  }

  /// An exception may not leave an OpenMP loop, so it is carried past the end.
  template <typename Item, typename Body>
  void in_parallel(std::vector<Item>& items, Body body) {
    std::exception_ptr failure;
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
    for (Item& item : items) {
      try {
        body(item);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  }

  const SearchPlan& plan_;
  int threads_;
  std::vector<CodebookView> books_;
  std::unique_ptr<Workspace> work_;
  std::mutex mutex_;
  FrameLens lens_;
  std::vector<TagFind> finds_;
  std::vector<PatternFit> fits_;
  jpeg::SerialDecoder decoder_;
  double decode_ms_ = 0;
};

}  // namespace
}  // namespace tagd::cpu

std::unique_ptr<tagd::Search> tagd::make_cpu_search(const SearchPlan& plan, int threads) {
  return std::make_unique<cpu::CpuSearch>(plan, threads);
}
