#pragma once

#include <linux/videodev2.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sources/v4l2/v4l2_table.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

struct VideoFormat {
  std::string_view name;
  std::uint32_t fourcc;
  PixelFormat pixels = PixelFormat::kGray8;
  int bit_depth = 16;
  Compression compression = Compression::kNone;
};

/// The formats that tagd reads, in the order that it prefers them.
inline constexpr auto kVideoFormats = std::to_array<VideoFormat>({
    {"grey", V4L2_PIX_FMT_GREY},
    {.name = "mjpeg", .fourcc = V4L2_PIX_FMT_MJPEG, .compression = Compression::kJpeg},
    {.name = "mjpeg", .fourcc = V4L2_PIX_FMT_JPEG, .compression = Compression::kJpeg},
    {"yuyv", V4L2_PIX_FMT_YUYV, PixelFormat::kYuyv},
    {"uyvy", V4L2_PIX_FMT_UYVY, PixelFormat::kUyvy},
    {"nv12", V4L2_PIX_FMT_NV12, PixelFormat::kNv12},
    {"nv12", V4L2_PIX_FMT_NV12M, PixelFormat::kNv12},
    {"y10", V4L2_PIX_FMT_Y10, PixelFormat::kGray16, 10},
    {"y12", V4L2_PIX_FMT_Y12, PixelFormat::kGray16, 12},
    {"y16", V4L2_PIX_FMT_Y16, PixelFormat::kGray16, 16},
});

/// What a node says that it is.
struct VideoIdentity {
  std::string driver;
  std::string card;
  v4l2_buf_type buffer_type;

  [[nodiscard]] bool is_multi_planar() const { return V4L2_TYPE_IS_MULTIPLANAR(buffer_type); }
};

/// Throws CameraError unless the node streams video.
VideoIdentity identify(VideoDevice& device);

/// A line per format and size, such as "mjpeg 1280x800 at 120, 60 fps".
std::vector<std::string> list_modes(VideoDevice& device, const VideoIdentity& identity);

/// Sets the first format that gives the wanted size and rate, and describes its frames, with no
/// bytes. Notes the mode in `facts`. Throws CameraError, listing the modes, if there is none.
CameraImage set_mode(VideoDevice& device, const VideoIdentity& identity, const V4l2Request& request,
                     CameraFacts& facts);

}  // namespace tagd
