#include "tools/benchmark/libapriltag.h"

#include <apriltag/tag16h5.h>
#include <apriltag/tag25h9.h>
#include <apriltag/tag36h10.h>
#include <apriltag/tag36h11.h>
#include <apriltag/tagCircle21h7.h>
#include <apriltag/tagCircle49h12.h>
#include <apriltag/tagCustom48h12.h>
#include <apriltag/tagStandard41h12.h>
#include <apriltag/tagStandard52h13.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace tagd::libapriltag {

FamilyHandle make_family(Family family) {
  // In the order of Family.
  constexpr std::array kMakers = {std::pair(&tag16h5_create, &tag16h5_destroy),
                                  std::pair(&tag25h9_create, &tag25h9_destroy),
                                  std::pair(&tag36h10_create, &tag36h10_destroy),
                                  std::pair(&tag36h11_create, &tag36h11_destroy),
                                  std::pair(&tagCircle21h7_create, &tagCircle21h7_destroy),
                                  std::pair(&tagCircle49h12_create, &tagCircle49h12_destroy),
                                  std::pair(&tagCustom48h12_create, &tagCustom48h12_destroy),
                                  std::pair(&tagStandard41h12_create, &tagStandard41h12_destroy),
                                  std::pair(&tagStandard52h13_create, &tagStandard52h13_destroy)};
  const auto [create, destroy] = kMakers.at(static_cast<std::size_t>(family));
  return {create(), destroy};
}

std::vector<std::uint8_t> bitmap(apriltag_family_t& family, int id) {
  const auto release = [](image_u8_t* image) {
    std::free(image->buf);
    std::free(image);
  };
  const std::unique_ptr<image_u8_t, decltype(release)> image(apriltag_to_image(&family, id));
  std::vector<std::uint8_t> cells;
  for (std::ptrdiff_t y = 0; y < image->height; ++y) {
    const std::uint8_t* row = image->buf + y * image->stride;
    cells.insert(cells.end(), row, row + image->width);
  }
  return cells;
}

Detector::Detector(Family family, int decimate, int max_hamming)
    : family_(family),
      table_(make_family(family)),
      detector_(apriltag_detector_create(), apriltag_detector_destroy) {
  detector_->quad_decimate = static_cast<float>(decimate);
  apriltag_detector_add_family_bits(detector_.get(), table_.get(), max_hamming);
}

std::vector<Detection> Detector::detect(const FrameView& frame) {
  // The library writes to the pixels only when it is asked to blur them.
  image_u8_t image{frame.width, frame.height,
                   frame.stride_bytes == 0 ? frame.width : static_cast<int>(frame.stride_bytes),
                   static_cast<std::uint8_t*>(const_cast<void*>(frame.data))};
  const std::unique_ptr<zarray_t, void (*)(zarray_t*)> found(
      apriltag_detector_detect(detector_.get(), &image), apriltag_detections_destroy);
  const auto point = [](const double* at) { return Point{at[0] - 0.5, at[1] - 0.5}; };
  std::vector<Detection> detections;
  for (int i = 0; i < zarray_size(found.get()); ++i) {
    apriltag_detection_t* tag = nullptr;
    zarray_get(found.get(), i, &tag);
    detections.push_back(
        {.family = family_,
         .id = tag->id,
         .hamming = tag->hamming,
         .margin = tag->decision_margin,
         .center = point(tag->c),
         .corners = {point(tag->p[0]), point(tag->p[1]), point(tag->p[2]), point(tag->p[3])}});
  }
  return detections;
}

const Detection* match_of(const Detection& wanted, const std::vector<Detection>& tags) {
  const auto distance = [](Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); };
  const double reach_px = distance(wanted.corners[0], wanted.corners[2]) / 6;
  const auto match = std::ranges::find_if(tags, [&](const Detection& tag) {
    return tag.id == wanted.id && distance(tag.corners[0], wanted.corners[0]) < reach_px &&
           distance(tag.corners[2], wanted.corners[2]) < reach_px;
  });
  return match == tags.end() ? nullptr : &*match;
}

std::vector<Detection> tags_at(const FrameView& frame, Family family,
                               const std::vector<int>& decimations) {
  std::vector<Detection> tags;
  for (const int decimate : decimations) {
    Detector detector(family, decimate, family == Family::kTag16h5 ? 0 : 2);
    for (const Detection& tag : detector.detect(frame)) {
      if (match_of(tag, tags) == nullptr) tags.push_back(tag);
    }
  }
  return tags;
}

}  // namespace tagd::libapriltag
