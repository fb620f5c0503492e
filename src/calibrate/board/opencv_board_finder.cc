#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

#include "calibrate/board/aruco.h"
#include "calibrate/board/board_finder.h"
#include "calibrate/board/markers.h"
#include "detect/core/gray_copy.h"

namespace tagd {
namespace {

using Gray = cv::Mat_<std::uint8_t>;

constexpr std::size_t kMinCorners = 8;
constexpr int kMinWindowPx = 2;  ///< A window reaches so far from its middle.
constexpr int kMaxWindowPx = 12;

std::vector<Marker> find_tags(Detector& detector, const FrameView& frame) {
  std::vector<Marker> markers;
  for (const Detection& tag : detector.detect(frame).detections) {
    if (tag.cut_off) continue;
    Marker& marker = markers.emplace_back(Marker{.id = tag.id});
    std::ranges::transform(tag.corners, marker.corners.rbegin(), [](Point corner) {
      return Vec2{static_cast<float>(corner.x), static_cast<float>(corner.y)};
    });
  }
  return markers;
}

std::vector<CornerGuess> find_chessboard(const Board& board, const Gray& gray) {
  const cv::Size inner(board.columns - 1, board.rows - 1);
  std::vector<cv::Point2f> found;
  if (!cv::findChessboardCorners(gray, inner, found,
                                 cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_FAST_CHECK)) {
    return {};
  }
  std::vector<CornerGuess> corners;
  for (int id = 0; id < inner.area(); ++id) {
    const int column = id % inner.width;
    const int row = id / inner.width;
    const cv::Point2f across = found[column > 0 ? id - 1 : id + 1] - found[id];
    const cv::Point2f down = found[row > 0 ? id - inner.width : id + inner.width] - found[id];
    const double side_px = std::abs(across.cross(down)) / std::max(norm(across), norm(down));
    corners.push_back({.id = id,
                       .board_m = {(column + 1) * board.pitch_m, (row + 1) * board.pitch_m},
                       .pixel = {found[id].x, found[id].y},
                       .clear_px = static_cast<float>(side_px / 2)});
  }
  return corners;
}

cv::Mat patch_around(const Gray& gray, cv::Point2f middle, int reach_px) {
  cv::Mat patch;
  cv::getRectSubPix(gray, {2 * reach_px + 1, 2 * reach_px + 1}, middle, patch, CV_32F);
  return patch;
}

double deviation(const cv::Mat& patch) {
  cv::Scalar mean;
  cv::Scalar sigma;
  cv::meanStdDev(patch, mean, sigma);
  return sigma[0];
}

/// A crossing looks the same after half a turn. A finger, a glint or a plain corner does not.
bool is_crossing(const cv::Mat& patch) {
  cv::Mat turned;
  cv::flip(patch, turned, -1);
  return deviation(patch - turned) < 0.6 * deviation(patch);
}

std::optional<cv::Point2f> refine_crossing(const Gray& gray, const CornerGuess& guess) {
  const int reach_px = std::clamp(static_cast<int>(guess.clear_px), kMinWindowPx, kMaxWindowPx);
  const int edge_px = reach_px + 2;
  const cv::Rect2f inside =
      cv::Rect(edge_px, edge_px, gray.cols - 1 - 2 * edge_px, gray.rows - 1 - 2 * edge_px);
  std::vector<cv::Point2f> corner = {{guess.pixel.x, guess.pixel.y}};
  if (!inside.contains(corner[0])) return std::nullopt;
  cv::cornerSubPix(gray, corner, {reach_px, reach_px}, {-1, -1},
                   {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.001});
  if (!is_crossing(patch_around(gray, corner[0], reach_px))) return std::nullopt;
  return corner[0];
}

/// Whether the corners are spread enough, both ways, to fix the board's pose.
bool spans_a_plane(const Board& board, const BoardView& view) {
  if (view.corners.size() < kMinCorners) return false;
  std::vector<cv::Point2d> places;
  for (const BoardCorner& corner : view.corners) {
    places.emplace_back(corner.board_m.x / board.pitch_m, corner.board_m.y / board.pitch_m);
  }
  const cv::PCA axes(cv::Mat(places).reshape(1), cv::noArray(), cv::PCA::DATA_AS_ROW);
  return axes.eigenvalues.at<double>(1) > 0.2;  // Two full rows give 0.25.
}

}  // namespace

BoardFinder::BoardFinder(const Board& board)
    : board_(board), detector_({.backend = Backend::kCpu, .families = {board.family}}) {
  check_board(board);
}

BoardSighting BoardFinder::find(const FrameView& frame) {
  Gray gray(frame.height, frame.width);
  copy_as_gray(frame, gray.data);
  MarkerMatch match;
  if (board_.kind == BoardKind::kChessboard) {
    match.corners = find_chessboard(board_, gray);
  } else if (board_.kind == BoardKind::kAprilGrid) {
    match = match_markers(board_, find_tags(detector_, frame));
  } else {
    const GrayView pixels = {gray.data, gray.cols, gray.cols, gray.rows};
    match = match_markers(board_, find_aruco_markers(board_.dictionary, pixels));
  }

  BoardView view;
  for (const CornerGuess& guess : match.corners) {
    const std::optional<cv::Point2f> pixel = board_.has_crossings()
                                                 ? refine_crossing(gray, guess)
                                                 : cv::Point2f(guess.pixel.x, guess.pixel.y);
    if (!pixel) continue;
    view.corners.push_back({guess.id, guess.board_m, {pixel->x, pixel->y}});
    view.sharpness += deviation(patch_around(gray, *pixel, kMinWindowPx));
  }
  if (!spans_a_plane(board_, view)) return {std::nullopt, match.is_other_board};
  return {view};
}

}  // namespace tagd
