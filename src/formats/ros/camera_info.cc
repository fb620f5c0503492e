#include "formats/ros/camera_info.h"

#include <cmath>

#include "base/document/json_writer.h"
#include "formats/calibration_terms.h"
#include "formats/ros/cdr.h"
#include "formats/ros/definitions.h"

namespace tagd {
namespace {

constexpr std::string_view kDefinition =
    "std_msgs/Header header\nuint32 height\nuint32 width\nstring distortion_model\nfloat64[] d\n"
    "float64[9] k\nfloat64[9] r\nfloat64[12] p\nuint32 binning_x\nuint32 binning_y\n"
    "sensor_msgs/RegionOfInterest roi\n" TAGD_ROS_HEADER TAGD_ROS_USES(
        "sensor_msgs/RegionOfInterest",
        "uint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\nbool do_rectify\n");

constexpr std::uint32_t kMaxCoefficients = 14;

void write_numbers(JsonWriter& json, std::span<const double> numbers) {
  if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
    throw InputError("a number is not finite");
  json.exact_list(numbers);
}

}  // namespace

RosMessage camera_info_message(const std::string& camera, const Lens& lens,
                               std::chrono::nanoseconds time) {
  const std::string name = as_utf8(camera);
  const RosLensTerms terms = ros_terms_of(lens);
  CdrWriter cdr;
  cdr.header({time, name}).number<std::uint32_t>(lens.height).number<std::uint32_t>(lens.width);
  cdr.text(terms.model).number<std::uint32_t>(terms.d.size()).numbers(terms.d);
  cdr.numbers(terms.k).numbers(terms.r).numbers(terms.p);
  for (int field = 0; field < 6; ++field) cdr.number<std::uint32_t>(0);  // No binning or region.
  return {'/' + name + "/camera_info", kCameraInfoType, kDefinition,
          cdr.number<std::uint8_t>(0).take()};
}

std::string camera_info_topic(std::string_view image_topic) {
  constexpr std::string_view kTransport = "/compressed";
  if (image_topic.ends_with(kTransport)) image_topic.remove_suffix(kTransport.size());
  return std::string(image_topic.substr(0, image_topic.rfind('/') + 1)) + "camera_info";
}

std::string camera_info_as_json(std::string_view message, std::string_view image_topic) {
  CdrReader cdr(message);
  cdr.header();
  JsonWriter json;
  const auto copy_counts = [&](std::initializer_list<const char*> keys) {
    for (const char* key : keys) json.key(key).integer(cdr.number<std::uint32_t>());
  };
  json.open('{');
  copy_counts({"height", "width"});
  std::string_view model = cdr.text();
  std::vector<double> d(std::min(cdr.number<std::uint32_t>(), kMaxCoefficients + 1));
  for (double& coefficient : d) coefficient = cdr.number<double>();
  std::array k = cdr.numbers<9>();
  cdr.numbers<9>();
  const std::array p = cdr.numbers<12>();
  const std::size_t name_start = camera_info_topic(image_topic).rfind('/') + 1;
  if (image_topic.find("rect", name_start) != std::string_view::npos && p[0] != 0) {
    k = {p[0], p[1], p[2], p[4], p[5], p[6], p[8], p[9], p[10]};
    model = {};
    d.clear();
  }
  json.key("distortion_model").text(model.empty() ? "none" : model);
  write_numbers(json.key("d"), d);
  write_numbers(json.key("k"), k);
  copy_counts({"binning_x", "binning_y"});
  json.key("roi").open('{');
  copy_counts({"x_offset", "y_offset", "height", "width"});
  return json.close('}').close('}').take();
}

}  // namespace tagd
