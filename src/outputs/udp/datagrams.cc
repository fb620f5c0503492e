#include "outputs/udp/datagrams.h"

#include "formats/result/json_report.h"
#include "tagd/error.h"

namespace tagd {

std::vector<std::string> split_into_datagrams(const FrameReport& report, std::size_t max_bytes) {
  constexpr std::size_t kNumberingBytes = 40;
  FrameReport share = report;
  const std::size_t total = report.result.detections.size();
  std::vector<std::string> parts;
  for (std::size_t first = 0, count = total; first < total;) {
    share.result.detections.clear();
    share.poses.tags.clear();
    for (std::size_t i = first; i < std::min(first + count, total); ++i) {
      share.result.detections.push_back(report.result.detections[i]);
      if (i < report.poses.tags.size()) share.poses.tags.push_back(report.poses.tags[i]);
    }
    std::string json = to_json(share);
    if (json.size() + kNumberingBytes <= max_bytes) {
      parts.push_back(std::move(json));
      first += count;
    } else if (count > 1) {
      count = (count + 1) / 2;
    } else {
      throw Error("a result does not fit into datagrams, even with one tag in each");
    }
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].back() = ',';
    parts[i].append("\"part\":").append(std::to_string(i + 1));
    parts[i].append(",\"parts\":").append(std::to_string(parts.size())) += '}';
  }
  return parts;
}

}  // namespace tagd
