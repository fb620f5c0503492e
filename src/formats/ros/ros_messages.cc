#include "formats/ros/ros_messages.h"

#include <array>
#include <charconv>
#include <locale>

#include "base/document/json_writer.h"
#include "detect/core/gray_copy.h"
#include "formats/ros/cdr.h"
#include "formats/ros/definitions.h"

namespace tagd {
namespace {

constexpr const char* kBitDepthKey = "bit_depth";

constexpr std::string_view kImageDefinition =
    "std_msgs/Header header\nuint32 height\nuint32 width\nstring encoding\nuint8 is_bigendian\n"
    "uint32 step\nuint8[] data\n" TAGD_ROS_HEADER;
constexpr std::string_view kCompressedImageDefinition =
    "std_msgs/Header header\nstring format\nuint8[] data\n" TAGD_ROS_HEADER;

struct Encoding {
  std::string_view name;
  PixelFormat format;
  Bayer bayer = Bayer::kNone;
};

/// The first name of each format is the one that tagd writes.
constexpr auto kEncodings = std::to_array<Encoding>({
    {"mono8", PixelFormat::kGray8},
    {"8UC1", PixelFormat::kGray8},
    {"mono16", PixelFormat::kGray16},
    {"yuv422_yuy2", PixelFormat::kYuyv},
    {"yuyv", PixelFormat::kYuyv},
    {"yuv422", PixelFormat::kUyvy},
    {"uyvy", PixelFormat::kUyvy},
    {"nv12", PixelFormat::kNv12},
    {"nv21", PixelFormat::kNv12},
    {"bgr8", PixelFormat::kBgr},
    {"8UC3", PixelFormat::kBgr},
    {"rgb8", PixelFormat::kRgb},
    {"bgra8", PixelFormat::kBgra},
    {"8UC4", PixelFormat::kBgra},
    {"rgba8", PixelFormat::kRgba},
    {"16UC1", PixelFormat::kGray16},
    {"bayer_rggb8", PixelFormat::kGray8, Bayer::kRggb},
    {"bayer_bggr8", PixelFormat::kGray8, Bayer::kBggr},
    {"bayer_gbrg8", PixelFormat::kGray8, Bayer::kGbrg},
    {"bayer_grbg8", PixelFormat::kGray8, Bayer::kGrbg},
    {"bayer_rggb16", PixelFormat::kGray16, Bayer::kRggb},
    {"bayer_bggr16", PixelFormat::kGray16, Bayer::kBggr},
    {"bayer_gbrg16", PixelFormat::kGray16, Bayer::kGbrg},
    {"bayer_grbg16", PixelFormat::kGray16, Bayer::kGrbg},
});

CameraImage parse_compressed(CdrReader& cdr) {
  const std::string_view format = cdr.text();
  const std::string_view bytes = cdr.bytes();
  const bool is_png = bytes.starts_with("\x89PNG");
  if (!is_png && !bytes.starts_with("\xff\xd8") && format.find("jp") == std::string_view::npos) {
    throw InputError("its pictures are neither JPEG nor PNG");
  }
  return {.bytes = as_bytes(bytes), .compression = is_png ? Compression::kPng : Compression::kJpeg};
}

CameraImage parse_raw(CdrReader& cdr, const RosMetadata& metadata) {
  CameraImage image;
  image.height = cdr.number<std::uint32_t>();
  image.width = cdr.number<std::uint32_t>();
  const std::string_view name = cdr.text();
  const auto* encoding = std::ranges::find(kEncodings, name, &Encoding::name);
  if (encoding == kEncodings.end()) {
    throw InputError("tagd does not read the encoding '" + std::string(name.substr(0, 32)) + "'");
  }
  image.format = encoding->format;
  image.bayer = encoding->bayer;
  image.is_big_endian = cdr.number<std::uint8_t>() != 0;
  image.stride_bytes = cdr.number<std::uint32_t>();
  image.bytes = as_bytes(cdr.bytes());

  image.bit_depth = 0;
  if (const auto stated = metadata.find(kBitDepthKey); stated != metadata.end()) {
    const std::string& text = stated->second;
    std::from_chars(text.data(), text.data() + text.size(), image.bit_depth);
    if (image.bit_depth < 8 || image.bit_depth > 16) throw InputError("its bit depth is wrong");
  }
  return image;
}

/// ROS has no packed encodings, so this keeps the eight bits that the detector reads.
CameraImage unpacked(CameraImage image, std::vector<std::uint8_t>& storage) {
  if (image.format != PixelFormat::kPacked10 && image.format != PixelFormat::kPacked12)
    return image;
  storage.resize(image.width * image.height);
  copy_as_gray({image.bytes.data(), static_cast<int>(image.width), static_cast<int>(image.height),
                image.stride_bytes, image.format},
               storage.data());
  image.bytes = storage;
  image.stride_bytes = image.width;
  image.format = PixelFormat::kGray8;
  return image;
}

}  // namespace

RosMessage image_message(const std::string& camera, const CameraImage& original,
                         std::chrono::nanoseconds time) {
  std::vector<std::uint8_t> storage;
  const CameraImage image = unpacked(original, storage);
  const std::string name = as_utf8(camera);
  CdrWriter cdr;
  cdr.header({time, name});
  if (image.compression == Compression::kJpeg) {
    return {'/' + name + "/image/compressed", kCompressedImageType, kCompressedImageDefinition,
            cdr.text("jpeg").bytes(as_text(image.bytes)).take()};
  }
  const auto* encoding = std::ranges::find_if(kEncodings, [&](const Encoding& known) {
    return known.format == image.format && known.bayer == image.bayer;
  });
  cdr.number<std::uint32_t>(image.height).number<std::uint32_t>(image.width).text(encoding->name);
  cdr.number<std::uint8_t>(image.is_big_endian ? 1 : 0);
  cdr.number<std::uint32_t>(image.stride_bytes).bytes(as_text(image.bytes));
  RosMetadata metadata;
  if (image.format == PixelFormat::kGray16) {
    metadata[kBitDepthKey] = std::to_string(image.bit_depth);
  }
  return {'/' + name + "/image", kImageType, kImageDefinition, cdr.take(), metadata};
}

RosMessage text_message(const std::string& topic, std::string_view text) {
  return {as_utf8(topic), kTextType, "string data\n", CdrWriter().text(text).take()};
}

std::string_view parse_text(std::string_view message) try {
  return CdrReader(message).text();
} catch (const InputError&) {
  return {};
}

bool is_ros_type(std::string type, std::string_view wanted) {
  if (type.find("/msg/") == std::string::npos) type.insert(type.find('/') + 1, "msg/");
  return type == wanted;
}

bool is_image_type(const std::string& type) {
  return is_ros_type(type, kImageType) || is_ros_type(type, kCompressedImageType);
}

std::string ros_name(std::string_view name) {
  constexpr std::size_t kMaxBytes = 200;
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string valid;
  for (const char letter : name.substr(0, kMaxBytes)) {
    const bool starts_part = valid.empty() || valid.back() == '/';
    if (starts_part && letter == '/') continue;
    if (starts_part && is_digit(letter)) valid += '_';
    const bool is_kept = std::isalnum(letter, std::locale::classic()) || letter == '/';
    if (is_kept || letter == '_' || !valid.ends_with('_')) valid += is_kept ? letter : '_';
  }
  if (valid.ends_with('/')) valid.pop_back();
  return valid.empty() ? "_" : valid;
}

bool is_depth_image(std::string_view type, std::string_view topic, std::string_view message) try {
  CdrReader cdr(message);
  cdr.header();
  if (type.ends_with("CompressedImage"))
    return cdr.text().find("compressedDepth") != std::string_view::npos;
  cdr.number<std::uint32_t>();  // The height,
  cdr.number<std::uint32_t>();  // and the width.
  const std::string_view encoding = cdr.text();
  const auto names = [&](const char* word) { return topic.find(word) != std::string_view::npos; };
  return encoding == "32FC1" || (encoding == "16UC1" && (names("depth") || names("Depth")));
} catch (const InputError&) {
  return false;
}

StampedImage parse_image(std::string_view type, std::string_view message,
                         const RosMetadata& metadata) {
  CdrReader cdr(message);
  const RosHeader header = cdr.header();
  return {type.ends_with("CompressedImage") ? parse_compressed(cdr) : parse_raw(cdr, metadata),
          header.stamp, header.frame};
}

}  // namespace tagd
