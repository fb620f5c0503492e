#pragma once

#include <apriltag/apriltag.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "tagd/detection.h"
#include "tagd/frame.h"

// The system's libapriltag, as the peer in tests and benchmarks. No part of tagd links it.
namespace tagd::libapriltag {

using FamilyHandle = std::unique_ptr<apriltag_family_t, void (*)(apriltag_family_t*)>;

FamilyHandle make_family(Family family);

/// As tag_bitmap.
std::vector<std::uint8_t> bitmap(apriltag_family_t& family, int id);

/// The library's defaults on one thread, apart from the arguments.
class Detector {
 public:
  Detector(Family family, int decimate, int max_hamming);

  /// For a kGray8 frame. The corners are in tagd's convention.
  std::vector<Detection> detect(const FrameView& frame);

 private:
  Family family_;
  FamilyHandle table_;
  std::unique_ptr<apriltag_detector_t, void (*)(apriltag_detector_t*)> detector_;
};

/// The one that has its id and lies where it does, or null.
const Detection* match_of(const Detection& wanted, const std::vector<Detection>& tags);

/// All that it finds at any of these decimations. It corrects no bit of tag16h5.
std::vector<Detection> tags_at(const FrameView& frame, Family family,
                               const std::vector<int>& decimations);

}  // namespace tagd::libapriltag
