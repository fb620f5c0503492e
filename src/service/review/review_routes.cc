#include "service/review/review_routes.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <set>
#include <sstream>

#include "base/clock.h"
#include "base/system/thread_priority.h"
#include "base/text.h"
#include "outputs/recording/recording_folder.h"
#include "service/http/page_files.h"
#include "service/http/query.h"
#include "service/review/review.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr PageFile kFiles[] = {
#include <review_files.inc>
};

constexpr std::size_t kMaxWaitingRequests = 64;
constexpr std::size_t kMaxOpenReviews = 4;

// After a page's last question. One that is in view asks every two seconds.
constexpr auto kRestAfter = 5s;
constexpr auto kCloseAfter = 60s;

/// What a JavaScript number holds exactly.
constexpr std::int64_t kMaxNumber = std::int64_t{1} << 53;

/// One that is missing is 0.
std::int64_t number_in(const HttpRequest& request, const std::string& key, std::int64_t least,
                       std::int64_t most = kMaxNumber) {
  const std::string text = query_text(request, key);
  const auto number = parse_integer<std::int64_t>(text.empty() ? "0" : text);
  if (!number || *number < least || *number > most) {
    throw InputError(key + " must be a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most));
  }
  return *number;
}

HttpResponse summary(Review& review, const HttpRequest& /*request*/) {
  return json_response(review.summary());
}

HttpResponse plots(Review& review, const HttpRequest& request) {
  const std::int64_t from_us = number_in(request, "from_us", -kMaxNumber);
  return json_response(
      review.plots({from_us, number_in(request, "to_us", from_us),
                    static_cast<int>(number_in(request, "columns", 1, Span::kMaxColumns))}));
}

HttpResponse layout(Review& review, const HttpRequest& request) {
  return json_response(review.layout(number_in(request, "setup", 0)));
}

HttpResponse moment(Review& review, const HttpRequest& request) {
  return json_response(
      review.moment({number_in(request, "position_us", -kMaxNumber), query_text(request, "camera"),
                     static_cast<int>(number_in(request, "step", -1, 1)),
                     query_text(request, "by") == "picture"}));
}

HttpResponse picture(Review& review, const HttpRequest& request) {
  return {.content_type = "image/jpeg",
          .body = review.picture(number_in(request, "segment", 0), number_in(request, "offset", 0),
                                 query_text(request, "camera"))};
}

using Answer = HttpResponse (*)(Review&, const HttpRequest&);

/// `names` has slashes between them, which no file's name can hold. Their order is that of age.
std::vector<fs::path> recordings_named(const std::string& names, const fs::path& folder) {
  const std::vector<StoredRecording> known = recordings_in(folder);
  std::set<fs::path> files;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, '/');) {
    if (std::ranges::count(known, name, &StoredRecording::file_name) == 0)
      throw InputError("there is no recording named " + name);
    files.insert(folder / name);
  }
  if (files.empty()) throw InputError("choose a recording from the list on the dashboard");
  return {files.begin(), files.end()};
}

}  // namespace

class ReviewRoutes::Worker {
 public:
  explicit Worker(std::unique_ptr<Review> only) : only_(std::move(only)) {}

  void set_folder(const fs::path& folder) { folder_.replace(folder); }

  HttpAnswer submit(Answer answer, const HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    if (jobs_.size() == kMaxWaitingRequests) return refusal(503, "too many requests are waiting");
    if (!thread_.joinable()) thread_ = std::jthread(std::bind_front(&Worker::work, this));
    has_job_.notify_one();
    return jobs_.emplace_back([=, this] { return attempt(answer, request); }).get_future();
  }

 private:
  using Job = std::packaged_task<HttpResponse()>;

  struct OpenReview {
    std::string names;
    std::unique_ptr<Review> review;
    std::chrono::nanoseconds last_use = {};
  };

  void work(const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "review");
    if (!only_) lower_this_threads_priority();  // Each review's threads inherit it.
    while (!stop.stop_requested()) {
      if (Job job = next_job(stop); job.valid()) job();
      std::erase_if(open_, [](const OpenReview& open) {
        return monotonic_now() >= open.last_use + kCloseAfter;
      });
    }
  }

  /// It comes back without one in time to close a review.
  Job next_job(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto has_job = [this] { return !jobs_.empty(); };
    if (!(open_.empty() ? has_job_.wait(lock, stop, has_job)
                        : has_job_.wait_for(lock, stop, kRestAfter, has_job))) {
      return {};
    }
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  HttpResponse attempt(Answer answer, const HttpRequest& request) try {
    return answer(only_ ? *only_ : review_of(query_text(request, "recordings")), request);
  } catch (const InputError& error) {
    return refusal(400, as_utf8(error.what()));
  } catch (const std::exception& error) {
    return refusal(500, as_utf8(error.what()));
  }

  Review& review_of(const std::string& names) {
    auto open = std::ranges::find(open_, names, &OpenReview::names);
    if (open == open_.end()) {
      auto review = std::make_unique<Review>(recordings_named(names, folder_.copy()));
      if (open_.size() == kMaxOpenReviews)
        open_.erase(std::ranges::min_element(open_, {}, &OpenReview::last_use));
      open = open_.insert(open_.end(), {names, std::move(review)});
    }
    open->last_use = monotonic_now();
    open->review->work_until(open->last_use + kRestAfter);
    return *open->review;
  }

  Guarded<fs::path> folder_;

  // Only the thread uses these.
  const std::unique_ptr<Review> only_;
  std::list<OpenReview> open_;

  std::mutex mutex_;  ///< Guards all that follows.
  std::condition_variable_any has_job_;
  std::deque<Job> jobs_;
  std::jthread thread_;
};

ReviewRoutes::ReviewRoutes() : ReviewRoutes(nullptr) {}

ReviewRoutes::ReviewRoutes(std::unique_ptr<Review> review)
    : worker_(std::make_unique<Worker>(std::move(review))) {}

ReviewRoutes::~ReviewRoutes() = default;

void ReviewRoutes::set_folder(const fs::path& folder) { worker_->set_folder(folder); }

std::vector<Route> ReviewRoutes::routes() {
  constexpr auto kQuestions = std::to_array<std::pair<const char*, Answer>>({
      {"/api/review/summary", summary},
      {"/api/review/plots", plots},
      {"/api/review/layout", layout},
      {"/api/review/moment", moment},
      {"/api/review/picture", picture},
  });
  std::vector<Route> all = page_routes(kFiles, "/review/");
  for (const auto& [path, answer] : kQuestions)
    all.push_back({"GET", path, std::bind_front(&Worker::submit, worker_.get(), answer)});
  return all;
}

}  // namespace tagd
