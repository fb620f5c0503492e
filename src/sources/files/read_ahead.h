#pragma once

#include <exception>
#include <thread>

#include "base/bounded_queue.h"
#include "formats/video/video_reader.h"

namespace tagd {

/// Runs a reader on a thread of its own, so that decoding overlaps the search.
class ReadAhead : public VideoReader {
 public:
  static constexpr std::size_t kMaxFramesAhead = 4;

  explicit ReadAhead(std::unique_ptr<VideoReader> reader) : reader_(std::move(reader)) {}
  ~ReadAhead() override { ahead_.close(); }

  std::optional<VideoFrame> next() override {
    std::optional<Item> item = ahead_.pop();
    if (!item && failure_) std::rethrow_exception(failure_);
    if (!item) return std::nullopt;
    progress_ = item->progress;
    return std::move(item->frame);
  }

  [[nodiscard]] double progress() const override { return progress_; }

 private:
  struct Item {
    VideoFrame frame;
    double progress;
  };

  void read_all() {
    try {
      while (std::optional<VideoFrame> frame = reader_->next()) {
        if (!ahead_.push_when_free({*std::move(frame), reader_->progress()})) break;
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
    ahead_.close();
  }

  const std::unique_ptr<VideoReader> reader_;
  BoundedQueue<Item> ahead_{kMaxFramesAhead};
  std::exception_ptr failure_;  ///< The thread's, until it has closed the queue.
  double progress_ = 0;
  std::jthread thread_{&ReadAhead::read_all, this};
};

}  // namespace tagd
