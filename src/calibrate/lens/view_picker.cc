#include "calibrate/lens/view_picker.h"

#include <cmath>
#include <limits>
#include <utility>

namespace tagd {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();
constexpr double kMinDistance = 0.03;  ///< In diagonals of the frame.
/// Without a margin, one view could follow a slow board across the frame, and leave none behind.
constexpr double kClearlySharper = 1.1;

/// The mean distance between the corners that both views have.
double distance_px(const BoardView& a, const BoardView& b) {
  double sum_px = 0;
  int count = 0;
  auto other = b.corners.begin();
  for (const BoardCorner& corner : a.corners) {
    while (other != b.corners.end() && other->id < corner.id) ++other;
    if (other == b.corners.end() || other->id != corner.id) continue;
    const double x = corner.pixel.x - other->pixel.x;
    const double y = corner.pixel.y - other->pixel.y;
    sum_px += std::sqrt(x * x + y * y);
    ++count;
  }
  return count > 0 ? sum_px / count : kFar;
}

struct Pair {
  std::size_t worse = 0;
  double distance_px = kFar;
};

/// Among the pairs whose later view is `first` or after it.
Pair nearest_pair(const std::vector<BoardView>& views, std::size_t first) {
  Pair nearest;
  for (std::size_t late = first; late < views.size(); ++late) {
    for (std::size_t early = 0; early < late; ++early) {
      const double distance = distance_px(views[early], views[late]);
      if (distance >= nearest.distance_px) continue;
      const bool is_better = views[late].sharpness > kClearlySharper * views[early].sharpness;
      nearest = {is_better ? early : late, distance};
    }
  }
  return nearest;
}

}  // namespace

bool ViewPicker::offer(BoardView view, FrameSize size) {
  const std::size_t newest = views_.size();
  views_.push_back(std::move(view));
  Pair pair = nearest_pair(views_, newest);
  const bool is_new = pair.distance_px >= kMinDistance * std::hypot(size.width, size.height);
  if (is_new && views_.size() <= kMaxViews) return true;
  if (is_new) pair = nearest_pair(views_, 0);
  views_.erase(views_.begin() + static_cast<std::ptrdiff_t>(pair.worse));
  return is_new && pair.worse != newest;
}

}  // namespace tagd
