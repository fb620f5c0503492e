#include "sources/v4l2/v4l2_modes.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <optional>
#include <sstream>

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
          .bit_depth = format.bit_depth};
}

/// Nothing if the driver chose another format or size, which it does without a word.
std::optional<CameraImage> set_format(VideoDevice& device, const VideoIdentity& identity,
                                      const VideoFormat& format, const V4l2Request& request) {
  v4l2_format present = {};
  present.type = identity.buffer_type;
  check_video_call(device.ioctl(VIDIOC_G_FMT, &present), "read the camera's format");
  const CameraImage before = layout_of(present, format);

  v4l2_format wanted = {};
  wanted.type = identity.buffer_type;
  const auto try_with = [&](auto& fields) {
    fields.width = request.width != 0 ? request.width : before.width;
    fields.height = request.width != 0 ? request.height : before.height;
    fields.pixelformat = format.fourcc;
    const int error = device.ioctl(VIDIOC_S_FMT, &wanted);
    if (error != EINVAL) check_video_call(error, "set the camera's format");
    return error == 0 && fields.pixelformat == format.fourcc;
  };
  const bool is_set =
      identity.is_multi_planar() ? try_with(wanted.fmt.pix_mp) : try_with(wanted.fmt.pix);
  const CameraImage layout = layout_of(wanted, format);
  const bool has_size =
      request.width == 0 || (layout.width == request.width && layout.height == request.height);
  return is_set && has_size ? std::optional(layout) : std::nullopt;
}

/// The rate that the driver chose, or 0 if it has no such setting.
double set_rate(VideoDevice& device, const VideoIdentity& identity, double fps) {
  v4l2_streamparm stream = {};
  stream.type = identity.buffer_type;
  stream.parm.capture.timeperframe = {1000, static_cast<std::uint32_t>(std::lround(1000 * fps))};
  if (device.ioctl(fps > 0 ? VIDIOC_S_PARM : VIDIOC_G_PARM, &stream) != 0) return 0;
  return rate_of(stream.parm.capture.timeperframe);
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

std::vector<std::string> list_modes(VideoDevice& device, const VideoIdentity& identity) {
  std::vector<std::string> modes;
  std::string others;
  for (const v4l2_fmtdesc& offered : formats_of(device, identity)) {
    const auto* format =
        std::ranges::find(kVideoFormats, offered.pixelformat, &VideoFormat::fourcc);
    if (format == kVideoFormats.end()) {
      others.append(" ").append(reinterpret_cast<const char*>(&offered.pixelformat), 4);
      continue;
    }
    v4l2_frmsizeenum query = {};
    query.pixel_format = format->fourcc;
    const std::vector<v4l2_frmsizeenum> sizes = enumerate(device, VIDIOC_ENUM_FRAMESIZES, query);
    if (sizes.empty()) modes.emplace_back(format->name);
    for (const v4l2_frmsizeenum& size : sizes) {
      const bool is_range = size.type != V4L2_FRMSIZE_TYPE_DISCRETE;
      const std::uint32_t width = is_range ? size.stepwise.max_width : size.discrete.width;
      const std::uint32_t height = is_range ? size.stepwise.max_height : size.discrete.height;
      modes.push_back(describe(std::string(format->name) + (is_range ? " up to" : ""), width,
                               height, rates_of(device, format->fourcc, width, height)));
    }
  }
  if (!others.empty()) modes.push_back("formats that tagd does not read:" + others);
  return modes;
}

CameraImage set_mode(VideoDevice& device, const VideoIdentity& identity, const V4l2Request& request,
                     CameraFacts& facts) {
  const std::vector<v4l2_fmtdesc> offered = formats_of(device, identity);
  for (const VideoFormat& format : kVideoFormats) {
    if (!request.format.empty() && request.format != format.name) continue;
    if (std::ranges::count(offered, format.fourcc, &v4l2_fmtdesc::pixelformat) == 0) continue;
    const std::optional<CameraImage> layout = set_format(device, identity, format, request);
    if (!layout) continue;

    const std::vector<double> rates =
        rates_of(device, format.fourcc, layout->width, layout->height);
    const double fps =
        set_rate(device, identity, request.fps == 0 && !rates.empty() ? rates[0] : request.fps);
    if (request.fps != 0 && fps == 0) {
      facts.warnings.emplace_back("its driver does not take fps; look for a frame rate control");
    } else if (request.fps != 0 && std::abs(fps / request.fps - 1) > kRateTolerance) {
      continue;
    }
    facts.mode = describe(format.name, layout->width, layout->height,
                          fps > 0 ? std::vector{fps} : std::vector<double>());
    return *layout;
  }
  refuse_mode(device, identity, request);
}

}  // namespace tagd
