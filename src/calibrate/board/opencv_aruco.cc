#include <opencv2/core.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "calibrate/board/aruco.h"

// ArUco moved from contrib to objdetect in OpenCV 4.7, and its interface changed.
#define TAGD_ARUCO_IN_OBJDETECT (CV_VERSION_MAJOR > 4 || CV_VERSION_MINOR >= 7)
#if TAGD_ARUCO_IN_OBJDETECT
#include <opencv2/objdetect/aruco_detector.hpp>
#else
#include <opencv2/aruco.hpp>
#include "base/text.h"
#endif

namespace tagd {
namespace {

/// In the order of OpenCV's numbers.
constexpr std::array<std::string_view, 21> kDictionaries = {
    "4x4_50",        "4x4_100",        "4x4_250",       "4x4_1000",      "5x5_50",
    "5x5_100",       "5x5_250",        "5x5_1000",      "6x6_50",        "6x6_100",
    "6x6_250",       "6x6_1000",       "7x7_50",        "7x7_100",       "7x7_250",
    "7x7_1000",      "aruco_original", "apriltag_16h5", "apriltag_25h9", "apriltag_36h10",
    "apriltag_36h11"};

cv::aruco::Dictionary dictionary_named(std::string_view name) {
  std::string plain = lower_case(std::string(name));
  if (plain.starts_with("dict_")) plain = plain.substr(5);
  std::string known;
  for (int number = 0; number < std::ssize(kDictionaries); ++number) {
    // A dictionary is made from itself and from a pointer to one alike.
    if (kDictionaries[number] == plain) return {cv::aruco::getPredefinedDictionary(number)};
    known.append(known.empty() ? "" : ", ").append(kDictionaries[number]);
  }
  throw InputError("unknown dictionary '" + std::string(name) + "'; the dictionaries are " + known);
}

}  // namespace

int aruco_marker_count(std::string_view dictionary) {
  return dictionary_named(dictionary).bytesList.rows;
}

std::vector<std::uint8_t> aruco_bitmap(std::string_view dictionary, int id) {
  const cv::aruco::Dictionary codes = dictionary_named(dictionary);
  cv::Mat_<std::uint8_t> cells;
  cv::copyMakeBorder(
      255 * cv::aruco::Dictionary::getBitsFromByteList(codes.bytesList.row(id), codes.markerSize),
      cells, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  return {cells.begin(), cells.end()};
}

std::vector<Marker> find_aruco_markers(std::string_view dictionary, const GrayView& frame) {
  const cv::Mat image(frame.height, frame.width, CV_8UC1, const_cast<std::uint8_t*>(frame.pixels),
                      frame.stride_bytes);
  cv::aruco::DetectorParameters parameters;
  parameters.minMarkerDistanceRate = 0.05;  // At 0.125, a marker's white square hides it.
  std::vector<std::vector<cv::Point2f>> corners;
  std::vector<int> ids;
#if TAGD_ARUCO_IN_OBJDETECT
  cv::aruco::ArucoDetector(dictionary_named(dictionary), parameters)
      .detectMarkers(image, corners, ids);
#else
  cv::aruco::detectMarkers(image, cv::makePtr<cv::aruco::Dictionary>(dictionary_named(dictionary)),
                           corners, ids, cv::makePtr<cv::aruco::DetectorParameters>(parameters));
#endif
  std::vector<Marker> markers(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    markers[i].id = ids[i];
    std::ranges::transform(corners[i], markers[i].corners.begin(), [](cv::Point2f corner) {
      return Vec2{corner.x, corner.y};
    });
  }
  return markers;
}

}  // namespace tagd
