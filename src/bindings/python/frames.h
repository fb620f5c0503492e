#pragma once

#include "bindings/python/values.h"
#include "tagd/frame.h"

namespace tagd::python {

/// An array of pixels, wherever it is. It needs the GIL, but its view does not.
class ArrayFrame {
 public:
  /// Copies only a host array whose pixels do not follow each other within its rows. Throws a
  /// TypeError or InputError.
  ArrayFrame(nb::handle array, bool is_rgb, int bit_depth);

  [[nodiscard]] const FrameView& view() const { return view_; }

  /// Its library has then been told to finish writing it before CUDA's legacy default stream goes
  /// on.
  [[nodiscard]] bool is_on_gpu() const { return is_on_gpu_; }

 private:
  nb::ndarray<nb::ro> array_;
  bool is_on_gpu_ = false;
  FrameView view_;
};

}  // namespace tagd::python
