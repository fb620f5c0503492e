#pragma once

#include <memory>

#include "formats/pixels.h"

struct AVFrame;
struct SwsContext;

namespace tagd {

/// Takes the luma out of FFmpeg's pictures. Only one that has no plane of it is converted.
class LumaCopier {
 public:
  /// Throws InputError.
  Pixels copy(const AVFrame& picture, PixelPool& pool);

 private:
  struct Free {
    void operator()(SwsContext* scaler) const;
  };

  Pixels convert(const AVFrame& picture, PixelPool& pool);

  std::unique_ptr<SwsContext, Free> scaler_;
};

}  // namespace tagd
