#pragma once

#include <functional>
#include <span>

#include "draw/image.h"

namespace tagd {

/// It keeps its buffers from one JPEG to the next, as a detector does. Throws InputError.
using LumaDecoder = std::function<GrayImage(std::span<const std::uint8_t>)>;

LumaDecoder make_gpu_luma_decoder();

}  // namespace tagd
