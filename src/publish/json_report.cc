#include "publish/json_report.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tagd {
namespace {

using Json = nlohmann::ordered_json;

/// Four decimals are finer than anything that is measured, and keep the lines short.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json describe(Point point) { return Json::array({rounded(point.x), rounded(point.y)}); }

Json describe(const Detection& tag) {
  Json corners = Json::array();
  for (const Point corner : tag.corners) corners.push_back(describe(corner));
  return {{"family", family_name(tag.family)},
          {"id", tag.id},
          {"hamming", tag.hamming},
          {"margin", rounded(tag.margin)},
          {"center", describe(tag.center)},
          {"corners", std::move(corners)}};
}

}  // namespace

std::string to_json(const FrameReport& report) {
  Json json = {{"source", report.source},
               {"frame", report.frame},
               {"capture_ns", report.capture_ns},
               {"width", report.width},
               {"height", report.height},
               {"backend", report.backend == Backend::kCuda ? "cuda" : "cpu"},
               {"detect_ms", rounded(report.detect_ms)}};
  if (report.result.buffers_grew) json["buffers_grew"] = true;
  Json& detections = json["detections"] = Json::array();
  for (const Detection& tag : report.result.detections) detections.push_back(describe(tag));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tagd
