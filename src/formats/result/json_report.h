#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/document/json_writer.h"
#include "formats/result/frame_report.h"

namespace tagd {

/// One JSON object, without a line end. Bytes of `source` that are not UTF-8 become U+FFFD.
std::string to_json(const FrameReport& report);

/// The same, but still open for more keys.
JsonWriter open_json(const FrameReport& report);

/// Reads back what to_json wrote. Of a tag in a pose, that is only its id and whether it was
/// dropped. Throws InputError.
FrameReport parse_report(std::string_view json);

/// What a result must tell beyond its usual keys, for another tagd to go on from its corners.
struct ResultOrigin {
  std::chrono::nanoseconds stamp = {};  ///< The capture time on the sender's wall clock.
  std::string frame_id = {};
  std::optional<Pose> mount = {};
  std::optional<PoseSigma> mount_sigma = {};
};

/// With the key `origin`, which also has the lens and the covariances of the corners.
std::string to_json(const FrameReport& report, const ResultOrigin& origin);

/// A result of another tagd.
struct PeerResult {
  FrameReport report;
  ResultOrigin origin;
  std::string json;
};

/// Without `origin`, the result has no stamp and no lens. Throws InputError.
PeerResult parse_peer_result(std::string_view json);

}  // namespace tagd
