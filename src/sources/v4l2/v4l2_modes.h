#pragma once

#include <linux/videodev2.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sources/v4l2/camera_list.h"
#include "sources/v4l2/v4l2_table.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

struct VideoFormat {
  std::string_view name;
  std::uint32_t fourcc;
  PixelFormat pixels = PixelFormat::kGray8;
  int bit_depth = 16;
  Bayer bayer = Bayer::kNone;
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
    {"y10p", V4L2_PIX_FMT_Y10P, PixelFormat::kPacked10},
    {"y12p", v4l2_fourcc('Y', '1', '2', 'P'), PixelFormat::kPacked12},  // From Linux 6.10 on.
    {"bayer8", V4L2_PIX_FMT_SRGGB8, PixelFormat::kGray8, 16, Bayer::kRggb},
    {"bayer8", V4L2_PIX_FMT_SBGGR8, PixelFormat::kGray8, 16, Bayer::kBggr},
    {"bayer8", V4L2_PIX_FMT_SGBRG8, PixelFormat::kGray8, 16, Bayer::kGbrg},
    {"bayer8", V4L2_PIX_FMT_SGRBG8, PixelFormat::kGray8, 16, Bayer::kGrbg},
    {"bayer10", V4L2_PIX_FMT_SRGGB10, PixelFormat::kGray16, 10, Bayer::kRggb},
    {"bayer10", V4L2_PIX_FMT_SBGGR10, PixelFormat::kGray16, 10, Bayer::kBggr},
    {"bayer10", V4L2_PIX_FMT_SGBRG10, PixelFormat::kGray16, 10, Bayer::kGbrg},
    {"bayer10", V4L2_PIX_FMT_SGRBG10, PixelFormat::kGray16, 10, Bayer::kGrbg},
    {"bayer12", V4L2_PIX_FMT_SRGGB12, PixelFormat::kGray16, 12, Bayer::kRggb},
    {"bayer12", V4L2_PIX_FMT_SBGGR12, PixelFormat::kGray16, 12, Bayer::kBggr},
    {"bayer12", V4L2_PIX_FMT_SGBRG12, PixelFormat::kGray16, 12, Bayer::kGbrg},
    {"bayer12", V4L2_PIX_FMT_SGRBG12, PixelFormat::kGray16, 12, Bayer::kGrbg},
    {"bayer10p", V4L2_PIX_FMT_SRGGB10P, PixelFormat::kPacked10, 16, Bayer::kRggb},
    {"bayer10p", V4L2_PIX_FMT_SBGGR10P, PixelFormat::kPacked10, 16, Bayer::kBggr},
    {"bayer10p", V4L2_PIX_FMT_SGBRG10P, PixelFormat::kPacked10, 16, Bayer::kGbrg},
    {"bayer10p", V4L2_PIX_FMT_SGRBG10P, PixelFormat::kPacked10, 16, Bayer::kGrbg},
    {"bayer12p", V4L2_PIX_FMT_SRGGB12P, PixelFormat::kPacked12, 16, Bayer::kRggb},
    {"bayer12p", V4L2_PIX_FMT_SBGGR12P, PixelFormat::kPacked12, 16, Bayer::kBggr},
    {"bayer12p", V4L2_PIX_FMT_SGBRG12P, PixelFormat::kPacked12, 16, Bayer::kGbrg},
    {"bayer12p", V4L2_PIX_FMT_SGRBG12P, PixelFormat::kPacked12, 16, Bayer::kGrbg},
});

/// What a node says that it is.
struct VideoIdentity {
  std::string driver;
  std::string card;
  v4l2_buf_type buffer_type;

  /// A Jetson's CSI port.
  [[nodiscard]] bool is_tegra() const { return driver == "tegra-video"; }
  [[nodiscard]] bool is_multi_planar() const { return V4L2_TYPE_IS_MULTIPLANAR(buffer_type); }
};

/// Throws CameraError unless the node streams video.
VideoIdentity identify(VideoDevice& device);

/// Those that tagd reads.
std::vector<VideoMode> video_modes(VideoDevice& device, const VideoIdentity& identity);

/// A line per format and size, such as "mjpeg 1280x800 at 120, 60 fps".
std::vector<std::string> list_modes(VideoDevice& device, const VideoIdentity& identity);

/// Sets the first format that gives the wanted size and rate, and describes its frames, with no
/// bytes. Notes the mode in `facts`. Throws CameraError, listing the modes, if there is none.
CameraImage set_mode(VideoDevice& device, const VideoIdentity& identity, const V4l2Request& request,
                     CameraFacts& facts);

}  // namespace tagd
