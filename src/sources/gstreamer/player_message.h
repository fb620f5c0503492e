#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "formats/camera_image.h"

// How tagd and tagd-gst talk. The two are always of one build.

namespace tagd {

/// The pipeline goes by the environment, since anyone can read a command line.
inline constexpr const char* kPipelineVariable = "TAGD_PIPELINE";

/// `size_bytes` of a picture follow it, or else of a text that says why the pipeline has failed.
struct PlayerMessage {
  static constexpr std::size_t kMaxBytes = std::size_t{4} * kMaxFrameSidePx * kMaxFrameSidePx;

  bool is_failure = false;
  std::size_t size_bytes = 0;
  CameraImage layout = {};  ///< Without its bytes.
  std::chrono::nanoseconds time = {};
  bool is_stamped = false;
  std::chrono::nanoseconds frame_time = {};  ///< As the pipeline states it, or 0.
  std::int64_t replaced = 0;                 ///< Frames since the last message that were not sent.
  std::array<char, 16> format_name = {};
};

}  // namespace tagd
