#include "detect/cpu/cpu_search.h"

#include <chrono>
#include <exception>
#include <mutex>

#include "detect/backend/host_find_index.h"
#include "detect/core/gray_copy.h"
#include "detect/cpu/second_look.h"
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
    if (!plan.looks_again()) return;
    proposals_ = std::make_unique<second_look::Proposals>();
    rescues_.reserve(second_look::Shortlist::kMaxPlaces * books_.size());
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
    return {work_->width, work_->height, finds_, fits_, rescues_, false, decode_ms_};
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
    in_parallel(work.strips, [&](const Strip& strip) {
      if (&strip != &work.strips.back()) (&strip)[1].prefetch_spans();
      for (std::size_t i = strip.first_candidate; i < strip.end_candidate; ++i)
        examine(image, work.candidates[i]);
    });
    done("order+fit+decode");
    if (!plan_.is_thorough) return;
    const FindIndex found = index_.file(finds_);
    fits_.resize(finds_.size());
    in_parallel(std::ssize(finds_), [&](int i) {
      const TagFind& find = finds_[i];
      if (!found.has_better_than(find))
        fit_pattern(image, lens_, books_[find.codebook], find, {}, fits_[i]);
    });
    done("pattern");
    rescues_.clear();
    if (!plan_.looks_again()) return;
    list_suspects(image, work);
    choose_suspects(work.suspects, found, lineup_);
    for (const CodebookView& book : books_) {
      if (book.allows_second_look()) look_again(image, book, found);
    }
    done("second look");
  }

  void look_again(const GrayView& image, const CodebookView& book, const FindIndex& found) {
    in_parallel(kErrands, [&](int errand) { propose(image, book, lineup_, errand, *proposals_); });
    const second_look::Shortlist shortlist = make_shortlist(*proposals_, found);
    in_parallel(second_look::Shortlist::kMaxPlaces, [&](int place) {
      second_look::Reading reading;
      if (!read_place(image, lens_, book, *proposals_, shortlist, place, reading)) return;
      second_look::Rescue rescue{reading.find, reading.circumstances, {}};
      fit_pattern(reading.image(image), reading.lens(lens_), book, rescue.find,
                  rescue.circumstances.hidden_rows, rescue.fit);
      const std::lock_guard lock(mutex_);
      rescues_.push_back(rescue);
    });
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
      if (!decode(image, quad, view, book, !plan_.is_thorough, find)) continue;
      const std::lock_guard lock(mutex_);
      finds_.push_back(find);
    }
  }

  /// An exception may not leave an OpenMP loop, so it is carried past the end.
  template <typename Body>
  void in_parallel(std::ptrdiff_t count, Body body) {
    std::exception_ptr failure;
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
    for (int i = 0; i < count; ++i) {
      try {
        body(i);
      } catch (...) {
        const std::lock_guard lock(mutex_);
        failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  }

  template <typename Item, typename Body>
  void in_parallel(std::vector<Item>& items, Body body) {
    in_parallel(std::ssize(items), [&](int i) { body(items[i]); });
  }

  const SearchPlan& plan_;
  int threads_;
  std::vector<CodebookView> books_;
  std::unique_ptr<Workspace> work_;
  std::mutex mutex_;
  FrameLens lens_;
  std::vector<TagFind> finds_;
  HostFindIndex index_;
  std::vector<PatternFit> fits_;
  second_look::Lineup lineup_{};
  std::unique_ptr<second_look::Proposals> proposals_;  ///< Null unless there is a second look.
  std::vector<second_look::Rescue> rescues_;
  jpeg::SerialDecoder decoder_;
  double decode_ms_ = 0;
};

}  // namespace
}  // namespace tagd::cpu

std::unique_ptr<tagd::Search> tagd::make_cpu_search(const SearchPlan& plan, int threads) {
  return std::make_unique<cpu::CpuSearch>(plan, threads);
}
