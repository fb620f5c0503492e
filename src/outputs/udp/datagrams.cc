#include "outputs/udp/datagrams.h"

#include "formats/result/json_report.h"
#include "tagd/error.h"

namespace tagd {

std::vector<std::string> split_into_datagrams(const FrameReport& report, std::size_t max_bytes) {
  constexpr std::size_t kNumberingBytes = 40;
  FrameReport share = report;
  const std::size_t total = report.result.detections.size();
  if (total == 0) throw Error("a result does not fit into a datagram, and has no tags to split");
  std::vector<JsonWriter> parts;
  for (std::size_t first = 0, count = total; first < total;) {
    share.result.detections.clear();
    share.poses.tags.clear();
    for (std::size_t i = first; i < std::min(first + count, total); ++i) {
      share.result.detections.push_back(report.result.detections[i]);
      if (i < report.poses.tags.size()) share.poses.tags.push_back(report.poses.tags[i]);
    }
    JsonWriter json = open_json(share);
    if (json.size_bytes() + kNumberingBytes <= max_bytes) {
      parts.push_back(std::move(json));
      first += count;
    } else if (count > 1) {
      count = (count + 1) / 2;
    } else {
      throw Error("a result does not fit into datagrams, even with one tag in each");
    }
  }
  std::vector<std::string> datagrams;
  for (JsonWriter& json : parts) {
    json.key("part").integer(std::ssize(datagrams) + 1).key("parts").integer(std::ssize(parts));
    datagrams.push_back(json.close('}').take());
  }
  return datagrams;
}

}  // namespace tagd
