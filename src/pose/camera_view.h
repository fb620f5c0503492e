#pragma once

#include <array>
#include <vector>

#include "pose/corners.h"
#include "pose/rivals.h"

namespace tagd {

/// A tag of the layout, seen by a camera.
struct Sighting {
  Family family;
  int id;
  double size_m;
  Rigid layout_from_tag;          ///< With the tag's printed axes.
  std::array<Minimum, 2> minima;  ///< The tag in the camera, solved alone; the likelier first.
  Vec8 pixels;
  Mat8 whitener;  ///< Of the corners' noise together with the layout's error for this tag.
  LensEffect by_lens_error;
};

/// What one frame says about where its camera is.
struct CameraView {
  LensMap<double> lens;
  std::vector<Sighting> sightings;
};

}  // namespace tagd
