#include "sources/v4l2/v4l2_modes.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <optional>
#include <sstream>

#include "base/clock.h"
#include "sources/v4l2/tegra_modes.h"

namespace tagd {
namespace {

/// Of formats, sizes or rates: a driver whose list never ends must not hang tagd.
constexpr std::uint32_t kMaxListed = 256;

/// So that 29.97 counts as 30, and 121 as 120.
constexpr double kRateTolerance = 0.02;

template <typename Entry>
std::vector<Entry> enumerate(VideoDevice& device, unsigned long request, Entry entry) {
  std::vector<Entry> entries;
  for (; entry.index < kMaxListed && device.ioctl(request, &entry) == 0; ++entry.index) {
    entries.push_back(entry);
  }
  return entries;
}

std::vector<v4l2_fmtdesc> formats_of(VideoDevice& device, const VideoIdentity& identity) {
  v4l2_fmtdesc query = {};
  query.type = identity.buffer_type;
  return enumerate(device, VIDIOC_ENUM_FMT, query);
}

const VideoFormat* readable_format(const v4l2_fmtdesc& offered) {
  const auto* format = std::ranges::find(kVideoFormats, offered.pixelformat, &VideoFormat::fourcc);
  return format == kVideoFormats.end() ? nullptr : format;
}

std::vector<v4l2_frmsizeenum> sizes_of(VideoDevice& device, const VideoFormat& format) {
  v4l2_frmsizeenum query = {};
  query.pixel_format = format.fourcc;
  return enumerate(device, VIDIOC_ENUM_FRAMESIZES, query);
}

double rate_of(v4l2_fract interval) {
  return interval.numerator == 0 ? 0 : 1.0 * interval.denominator / interval.numerator;
}

/// The fastest first. Of a range, its two ends.
std::vector<double> rates_of(VideoDevice& device, std::uint32_t fourcc, std::int64_t width,
                             std::int64_t height) {
  v4l2_frmivalenum query = {};
  query.pixel_format = fourcc;
  query.width = width;
  query.height = height;
  std::vector<double> rates;
  for (const v4l2_frmivalenum& entry : enumerate(device, VIDIOC_ENUM_FRAMEINTERVALS, query)) {
    const bool is_range = entry.type != V4L2_FRMIVAL_TYPE_DISCRETE;
    rates.push_back(rate_of(is_range ? entry.stepwise.min : entry.discrete));
    if (is_range) rates.push_back(rate_of(entry.stepwise.max));
  }
  std::ranges::sort(rates, std::greater());
  return rates;
}

std::string describe(std::string_view format, std::int64_t width, std::int64_t height,
                     const std::vector<double>& rates) {
  std::ostringstream text;
  text.precision(4);
  text << format << ' ' << width << 'x' << height;
  for (std::size_t i = 0; i < rates.size(); ++i) text << (i == 0 ? " at " : ", ") << rates[i];
  return text.str() + (rates.empty() ? "" : " fps");
}

CameraImage layout_of(const v4l2_format& set, const VideoFormat& format) {
  const bool is_multi = V4L2_TYPE_IS_MULTIPLANAR(set.type);
  return {.bytes = {},
          .compression = format.compression,
          .width = is_multi ? set.fmt.pix_mp.width : set.fmt.pix.width,
          .height = is_multi ? set.fmt.pix_mp.height : set.fmt.pix.height,
          .stride_bytes =
              is_multi ? set.fmt.pix_mp.plane_fmt[0].bytesperline : set.fmt.pix.bytesperline,
          .format = format.pixels,
          .bit_depth = format.bit_depth,
          .bayer = format.bayer};
}

/// The size that is asked for, or else the one that the camera is set to.
FrameSize wanted_size(VideoDevice& device, const VideoIdentity& identity,
                      const V4l2Request& request) {
  if (request.width != 0)
    return {static_cast<int>(request.width), static_cast<int>(request.height)};
  v4l2_format present = {};
  present.type = identity.buffer_type;
  check_video_call(device.ioctl(VIDIOC_G_FMT, &present), "read the camera's format");
  const CameraImage layout = layout_of(present, {});
  return {static_cast<int>(layout.width), static_cast<int>(layout.height)};
}

/// Nothing if the driver chose another format, which it does without a word, as it does a size.
std::optional<CameraImage> set_format(VideoDevice& device, const VideoIdentity& identity,
                                      const VideoFormat& format, FrameSize size) {
  v4l2_format wanted = {};
  wanted.type = identity.buffer_type;
  const auto try_with = [&](auto& fields) {
    fields.width = size.width;
    fields.height = size.height;
    fields.pixelformat = format.fourcc;
    const int error = device.ioctl(VIDIOC_S_FMT, &wanted);
    if (error != EINVAL) check_video_call(error, "set the camera's format");
    return error == 0 && fields.pixelformat == format.fourcc;
  };
  const bool is_set =
      identity.is_multi_planar() ? try_with(wanted.fmt.pix_mp) : try_with(wanted.fmt.pix);
  return is_set ? std::optional(layout_of(wanted, format)) : std::nullopt;
}

/// The rate that the driver chose, or 0 if it has no such setting.
double set_rate(VideoDevice& device, const VideoIdentity& identity, double fps) {
  v4l2_streamparm stream = {};
  stream.type = identity.buffer_type;
  stream.parm.capture.timeperframe = {1000, static_cast<std::uint32_t>(std::lround(1000 * fps))};
  if (device.ioctl(fps > 0 ? VIDIOC_S_PARM : VIDIOC_G_PARM, &stream) != 0) return 0;
  return rate_of(stream.parm.capture.timeperframe);
}

struct SetMode {
  CameraImage layout;
  double fps;  ///< 0 if the driver does not say.

  [[nodiscard]] bool suits(const V4l2Request& request) const {
    return (request.width == 0 ||
            (layout.width == request.width && layout.height == request.height)) &&
           (request.fps == 0 || fps == 0 || std::abs(fps / request.fps - 1) <= kRateTolerance);
  }
};

std::optional<SetMode> set_usual_mode(VideoDevice& device, const VideoIdentity& identity,
                                      const VideoFormat& format, const V4l2Request& request) {
  const auto layout = set_format(device, identity, format, wanted_size(device, identity, request));
  if (!layout) return std::nullopt;
  const std::vector<double> rates = rates_of(device, format.fourcc, layout->width, layout->height);
  const double fps = request.fps == 0 && !rates.empty() ? rates[0] : request.fps;
  return SetMode{*layout, set_rate(device, identity, fps)};
}

/// Several of a sensor's modes may have one size, and only setting each shows its rates.
std::optional<SetMode> set_tegra_mode(VideoDevice& device, const VideoIdentity& identity,
                                      const VideoFormat& format, const V4l2Request& request) {
  const std::vector<v4l2_frmsizeenum> sizes = sizes_of(device, format);
  const auto size_of = [&](std::int64_t index) {
    return FrameSize{static_cast<int>(sizes[index].discrete.width),
                     static_cast<int>(sizes[index].discrete.height)};
  };
  const auto set = [&](std::int64_t index) -> std::optional<SetMode> {
    prepare_tegra_mode(device, request, index, bytes_per_row(format.pixels, size_of(index).width));
    std::optional<CameraImage> layout = set_format(device, identity, format, size_of(index));
    if (!layout) return std::nullopt;
    layout->bit_depth = 16;  // Samples are at the top of their words, whatever the format's name.
    return SetMode{*layout, set_tegra_rate(device, request.fps)};
  };
  const FrameSize wanted = wanted_size(device, identity, request);
  const std::optional<std::int64_t> chosen = chosen_tegra_mode(request);
  std::optional<std::pair<std::int64_t, double>> fastest;
  for (std::int64_t index = 0; index < std::ssize(sizes); ++index) {
    if (chosen ? index != *chosen : size_of(index) != wanted) continue;
    const std::optional<SetMode> mode = set(index);
    if (mode && mode->suits(request) && (!fastest || mode->fps > fastest->second))
      fastest = {index, mode->fps};
  }
  return fastest ? set(fastest->first) : std::nullopt;
}

[[noreturn]] void refuse_mode(VideoDevice& device, const VideoIdentity& identity,
                              const V4l2Request& request) {
  std::ostringstream text;
  text << "it has no mode " << (request.format.empty() ? "that tagd reads" : request.format);
  if (request.width != 0) text << " of " << request.width << 'x' << request.height;
  if (request.fps != 0) text << " at " << request.fps << " fps";
  const char* separator = ". Its modes: ";
  for (const std::string& mode : list_modes(device, identity)) {
    text << std::exchange(separator, "; ") << mode;
  }
  throw CameraError(text.str());
}

}  // namespace

VideoIdentity identify(VideoDevice& device) {
  v4l2_capability node = {};
  check_video_call(device.ioctl(VIDIOC_QUERYCAP, &node), "query the device");
  const std::uint32_t can =
      (node.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? node.device_caps : node.capabilities;
  if ((can & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)) == 0 ||
      (can & V4L2_CAP_STREAMING) == 0) {
    throw CameraError("this node gives no pictures; a USB camera's are on the one named index0");
  }
  return {.driver = reinterpret_cast<const char*>(node.driver),
          .card = reinterpret_cast<const char*>(node.card),
          .buffer_type = (can & V4L2_CAP_VIDEO_CAPTURE) != 0 ? V4L2_BUF_TYPE_VIDEO_CAPTURE
                                                             : V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE};
}

std::vector<VideoMode> video_modes(VideoDevice& device, const VideoIdentity& identity) {
  std::vector<VideoMode> modes;
  for (const v4l2_fmtdesc& offered : formats_of(device, identity)) {
    const VideoFormat* format = readable_format(offered);
    if (format == nullptr) continue;
    const std::vector<v4l2_frmsizeenum> sizes = sizes_of(device, *format);
    if (sizes.empty()) modes.push_back({.format = format->name});
    for (const v4l2_frmsizeenum& size : sizes) {
      const bool is_range = size.type != V4L2_FRMSIZE_TYPE_DISCRETE;
      const std::uint32_t width = is_range ? size.stepwise.max_width : size.discrete.width;
      const std::uint32_t height = is_range ? size.stepwise.max_height : size.discrete.height;
      modes.push_back(
          {format->name, width, height, rates_of(device, format->fourcc, width, height), is_range});
    }
  }
  return modes;
}

std::vector<std::string> list_modes(VideoDevice& device, const VideoIdentity& identity) {
  std::vector<std::string> lines;
  for (const auto& [format, width, height, rates, is_range] : video_modes(device, identity)) {
    const std::string name = std::string(format) + (is_range ? " up to" : "");
    lines.push_back(width == 0 ? name : describe(name, width, height, rates));
  }
  std::string others;
  for (const v4l2_fmtdesc& offered : formats_of(device, identity)) {
    if (readable_format(offered) == nullptr)
      others.append(" ").append(reinterpret_cast<const char*>(&offered.pixelformat), 4);
  }
  if (!others.empty()) lines.push_back("formats that tagd does not read:" + others);
  return lines;
}

CameraImage set_mode(VideoDevice& device, const VideoIdentity& identity, const V4l2Request& request,
                     CameraFacts& facts) {
  const std::vector<v4l2_fmtdesc> offered = formats_of(device, identity);
  for (const VideoFormat& format : kVideoFormats) {
    if (!request.format.empty() && request.format != format.name) continue;
    if (std::ranges::count(offered, format.fourcc, &v4l2_fmtdesc::pixelformat) == 0) continue;
    std::optional<SetMode> mode =
        (identity.is_tegra() ? set_tegra_mode : set_usual_mode)(device, identity, format, request);
    if (!mode || !mode->suits(request)) continue;

    auto& [layout, fps] = *mode;
    if (request.fps != 0 && fps == 0)
      facts.warnings.emplace_back("its driver does not take fps; look for a frame rate control");
    if (request.is_monochrome) layout.bayer = Bayer::kNone;
    if (fps > 0) facts.frame_time = from_ms(1000 / fps);
    facts.mode = describe(format.name, layout.width, layout.height,
                          fps > 0 ? std::vector{fps} : std::vector<double>());
    return layout;
  }
  refuse_mode(device, identity, request);
}

}  // namespace tagd
