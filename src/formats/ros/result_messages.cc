#include "formats/ros/result_messages.h"

#include "base/document/json_writer.h"
#include "detect/libapriltag_terms.h"

namespace tagd {

std::string detections_message(const RosHeader& header, std::span<const Detection> tags) {
  CdrWriter cdr;
  cdr.header(header).number<std::uint32_t>(tags.size());
  for (const Detection& tag : tags) {
    cdr.text(family_name(tag.family))
        .number<std::int32_t>(tag.id)
        .number<std::int32_t>(tag.hamming);
    cdr.number<float>(0).number<float>(static_cast<float>(tag.margin));  // Goodness is unused.
    const auto [center, corners, homography] = LibapriltagPlace(tag);
    for (const Point point : {center, corners[0], corners[1], corners[2], corners[3]})
      cdr.number<double>(point.x).number<double>(point.y);
    cdr.numbers(homography);
  }
  return cdr.take();
}

std::string pose_message(const RosHeader& header, const PoseEstimate& estimate) {
  return CdrWriter().header(header).pose(estimate.pose).numbers(estimate.covariance).take();
}

std::string diagnostics_message(std::chrono::nanoseconds stamp, std::span<const Diagnosis> parts) {
  CdrWriter cdr;
  cdr.header({stamp, ""}).number<std::uint32_t>(parts.size());
  for (const auto& [level, name, message, hardware, values] : parts) {
    cdr.number<std::uint8_t>(static_cast<std::uint8_t>(level));
    cdr.text(as_utf8(name)).text(as_utf8(message)).text(as_utf8(hardware));
    cdr.number<std::uint32_t>(values.size());
    for (const auto& [key, value] : values) cdr.text(key).text(as_utf8(value));
  }
  return cdr.take();
}

}  // namespace tagd
