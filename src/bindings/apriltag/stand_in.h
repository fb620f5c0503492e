#pragma once

#include <map>
#include <mutex>

#include "bindings/apriltag/abi.h"
#include "tagd/detector.h"

namespace tagd {

/// Does the searching for one of libapriltag's detectors. Any thread may call any member.
class StandIn {
 public:
  /// libapriltag does not keep how many bits a family was added with.
  void note_family(const abi::Family* family, int max_hamming);

  /// As apriltag_detector_detect, which gets the families that tagd lacks. Throws Error for a frame
  /// or a GPU that tagd cannot use.
  abi::Detections* detect(abi::Detector& theirs, abi::Image& image);

 private:
  struct Wanted {
    abi::Family* theirs;
    int max_hamming;
  };

  void prepare(const abi::Detector& theirs);

  std::mutex mutex_;  ///< Guards all that follows.
  std::map<const abi::Family*, int> max_hammings_;
  std::vector<abi::Family*> prepared_for_;
  int prepared_threads_ = -1;
  std::map<Family, Wanted> own_families_;
  std::vector<abi::Family*> other_families_;
  std::optional<Detector> detector_;
};

}  // namespace tagd
