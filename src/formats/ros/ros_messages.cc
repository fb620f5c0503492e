#include "formats/ros/ros_messages.h"

#include <array>
#include <charconv>

#include "base/bytes.h"
#include "base/document/json_writer.h"
#include "detect/core/gray_copy.h"

namespace tagd {
namespace {

using namespace std::literals;

constexpr std::string_view kLittleEndianCdr = "\0\1\0\0"sv;
constexpr const char* kImageType = "sensor_msgs/msg/Image";
constexpr const char* kCompressedImageType = "sensor_msgs/msg/CompressedImage";
constexpr const char* kBitDepthKey = "bit_depth";

#define TAGD_HEADER_DEFINITION                                                         \
  "================================================================================\n" \
  "MSG: std_msgs/Header\nbuiltin_interfaces/Time stamp\nstring frame_id\n"             \
  "================================================================================\n" \
  "MSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n"

constexpr std::string_view kImageDefinition =
    "std_msgs/Header header\nuint32 height\nuint32 width\nstring encoding\nuint8 is_bigendian\n"
    "uint32 step\nuint8[] data\n" TAGD_HEADER_DEFINITION;
constexpr std::string_view kCompressedImageDefinition =
    "std_msgs/Header header\nstring format\nuint8[] data\n" TAGD_HEADER_DEFINITION;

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

void write_string(ByteWriter& cdr, std::string_view text) {
  cdr.align(4).sized(std::string(text) + '\0');
}

std::string_view read_string(ByteReader& cdr) {
  const std::string_view text = cdr.align(4).sized();
  return text.substr(0, text.find('\0'));
}

CameraImage parse_compressed(ByteReader& cdr) {
  const std::string_view format = read_string(cdr);
  const std::string_view bytes = cdr.align(4).sized();
  const bool is_png = bytes.starts_with("\x89PNG");
  if (!is_png && !bytes.starts_with("\xff\xd8") && format.find("jp") == std::string_view::npos) {
    throw InputError("its pictures are neither JPEG nor PNG");
  }
  return {.bytes = as_bytes(bytes), .compression = is_png ? Compression::kPng : Compression::kJpeg};
}

CameraImage parse_raw(ByteReader& cdr, const RosMetadata& metadata) {
  CameraImage image;
  image.height = cdr.align(4).number<std::uint32_t>();
  image.width = cdr.number<std::uint32_t>();
  const std::string_view name = read_string(cdr);
  const auto* encoding = std::ranges::find(kEncodings, name, &Encoding::name);
  if (encoding == kEncodings.end()) {
    throw InputError("tagd does not read the encoding '" + std::string(name.substr(0, 32)) + "'");
  }
  image.format = encoding->format;
  image.bayer = encoding->bayer;
  image.is_big_endian = cdr.number<std::uint8_t>() != 0;
  image.stride_bytes = cdr.align(4).number<std::uint32_t>();
  image.bytes = as_bytes(cdr.sized());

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
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  ByteWriter cdr;
  cdr.raw(kLittleEndianCdr).number<std::int32_t>(static_cast<std::int32_t>(seconds.count()));
  cdr.number<std::uint32_t>((time - seconds).count());
  write_string(cdr, name);

  if (image.compression == Compression::kJpeg) {
    write_string(cdr, "jpeg");
    return {'/' + name + "/image/compressed", kCompressedImageType, kCompressedImageDefinition,
            cdr.align(4).sized(as_text(image.bytes)).take()};
  }
  cdr.align(4).number<std::uint32_t>(image.height).number<std::uint32_t>(image.width);
  write_string(cdr, std::ranges::find_if(kEncodings, [&](const Encoding& encoding) {
                      return encoding.format == image.format && encoding.bayer == image.bayer;
                    })->name);
  cdr.number<std::uint8_t>(image.is_big_endian ? 1 : 0);
  cdr.align(4).number<std::uint32_t>(image.stride_bytes).sized(as_text(image.bytes));
  RosMetadata metadata;
  if (image.format == PixelFormat::kGray16) {
    metadata[kBitDepthKey] = std::to_string(image.bit_depth);
  }
  return {'/' + name + "/image", kImageType, kImageDefinition, cdr.take(), metadata};
}

RosMessage text_message(const std::string& topic, std::string_view text) {
  ByteWriter cdr;
  write_string(cdr.raw(kLittleEndianCdr), text);
  return {as_utf8(topic), "std_msgs/msg/String", "string data\n", cdr.take()};
}

std::string_view parse_text(std::string_view message) try {
  ByteReader cdr(message);
  cdr.raw(kLittleEndianCdr.size());
  return read_string(cdr);
} catch (const InputError&) {
  return {};
}

bool is_image_type(std::string type) {
  // Some writers leave out the middle part.
  if (type.find("/msg/") == std::string::npos) type.insert(type.find('/') + 1, "msg/");
  return type == kImageType || type == kCompressedImageType;
}

bool is_depth_image(std::string_view type, std::string_view topic, std::string_view message) try {
  ByteReader cdr(message);
  cdr.raw(kLittleEndianCdr.size() + sizeof(std::uint64_t));  // And the stamp.
  read_string(cdr);                                          // The frame id.
  if (type.ends_with("CompressedImage"))
    return read_string(cdr).find("compressedDepth") != std::string_view::npos;
  cdr.align(4).raw(2 * sizeof(std::uint32_t));  // The size.
  const std::string_view encoding = read_string(cdr);
  const auto names = [&](const char* word) { return topic.find(word) != std::string_view::npos; };
  return encoding == "32FC1" || (encoding == "16UC1" && (names("depth") || names("Depth")));
} catch (const InputError&) {
  return false;
}

StampedImage parse_image(std::string_view type, std::string_view message,
                         const RosMetadata& metadata) {
  ByteReader cdr(message);
  if (!cdr.raw(kLittleEndianCdr.size()).starts_with(kLittleEndianCdr.substr(0, 2))) {
    throw InputError("its messages are not in little-endian CDR");
  }
  std::chrono::nanoseconds time = 1s * cdr.number<std::int32_t>();
  time += 1ns * cdr.number<std::uint32_t>();
  read_string(cdr);  // The frame id.
  return {type.ends_with("CompressedImage") ? parse_compressed(cdr) : parse_raw(cdr, metadata),
          time};
}

}  // namespace tagd
