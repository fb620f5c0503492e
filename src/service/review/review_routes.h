#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "base/http/http_message.h"

namespace tagd {

class Review;

/// The page at /review/, and what it asks under /api/review/. A thread of its own answers, so that
/// the server never waits. There is none until the first question, and soon after the last one no
/// recording is read or held any more.
class ReviewRoutes {
 public:
  /// For the daemon: a page names the recordings that it wants, from the folder.
  ReviewRoutes();

  /// Every page shows this review.
  explicit ReviewRoutes(std::unique_ptr<Review> review);

  ReviewRoutes(const ReviewRoutes&) = delete;
  ReviewRoutes& operator=(const ReviewRoutes&) = delete;
  ~ReviewRoutes();

  /// Any thread may call it.
  void set_folder(const std::filesystem::path& folder);

  /// It must outlive them.
  std::vector<Route> routes();

 private:
  class Worker;
  const std::unique_ptr<Worker> worker_;
};

}  // namespace tagd
