// The three functions of libapriltag that this library stands in front of. It takes over the first,
// and only listens to the others.

#include "base/guarded.h"
#include "bindings/apriltag/real_library.h"
#include "bindings/apriltag/stand_in.h"

namespace tagd {
namespace {

using StandIns = Guarded<std::map<const abi::Detector*, StandIn>>;

/// Never destroyed: a program may use a detector in its own destructors, after CUDA has ended.
StandIns& stand_ins() {
  static auto* const kAll = new StandIns;
  return *kAll;
}

StandIn& stand_in_for(const abi::Detector* detector) { return (*stand_ins().lock())[detector]; }

}  // namespace

extern "C" abi::Detections* apriltag_detector_detect(abi::Detector* detector, abi::Image* image) {
  const RealLibrary& real = RealLibrary::get();
  try {
    if (real.can_make_matrices() && !detector->debug)
      return stand_in_for(detector).detect(*detector, *image);
  } catch (const std::exception&) {
    // Its program has no way to hear of an error, so it gets what it always got.
  }
  return real.detect(detector, image);
}

extern "C" void apriltag_detector_add_family_bits(abi::Detector* detector, abi::Family* family,
                                                  int max_hamming) {
  stand_in_for(detector).note_family(family, max_hamming);
  RealLibrary::get().add_family(detector, family, max_hamming);
}

extern "C" void apriltag_detector_destroy(abi::Detector* detector) {
  stand_ins().lock()->erase(detector);
  RealLibrary::get().destroy_detector(detector);
}

}  // namespace tagd
