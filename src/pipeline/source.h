#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/camera_image.h"
#include "pipeline/status/status.h"
#include "tagd/error.h"

namespace tagd {

inline constexpr std::string_view kGstPrefix = "gst:";

/// A camera cannot be opened, or has stopped working. Opening it again may help.
class CameraError : public Error {
 public:
  using Error::Error;
};

/// What is wanted of a camera. Whatever is left out, the camera chooses.
struct CameraRequest {
  std::string source;       ///< /dev/... or gst:PIPELINE. The rest is for the first kind alone.
  std::string format = {};  ///< A name from kVideoFormats.
  int width = 0;
  int height = 0;
  double fps = 0;
  std::optional<double> exposure_ms = {};
  std::optional<std::int64_t> gain = {};
  std::vector<std::pair<std::string, std::int64_t>> controls = {};  ///< Set in this order.
};

/// What came of one wait for a frame.
struct Grab {
  std::optional<CameraImage> image;  ///< The newest. It lasts until the next grab.
  /// The middle of its exposure on the monotonic clock, as nearly as the camera tells.
  std::chrono::nanoseconds time = {};
  Drops drops;  ///< The other frames since the last grab.
};

/// What a control is set to, and what it can be.
struct Dial {
  double value = 0;
  double least = 0;
  double most = 0;
};

/// Those that a camera has.
struct Dials {
  std::optional<Dial> exposure_ms;
  std::optional<Dial> gain;
};

/// A live camera that streams for as long as it exists.
class Camera {
 public:
  Camera() = default;
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;
  virtual ~Camera() = default;

  /// Waits up to `timeout` for a frame. Throws CameraError, after which the camera is of no use.
  virtual Grab grab(std::chrono::milliseconds timeout) = 0;

  /// A grab may add to them.
  [[nodiscard]] virtual const CameraFacts& facts() const = 0;

  /// How long the first frame may take.
  [[nodiscard]] virtual std::chrono::milliseconds start_time() const = 0;

  /// Takes the request's exposure, gain and controls without a break in the stream. An exposure or
  /// a gain that is no longer requested goes back to the driver's default.
  virtual void adjust(const CameraRequest& /*request*/) {}

  virtual Dials read_dials() { return {}; }
};

/// Whether the source names a camera, and not a file or the simulator.
bool is_live_source(std::string_view source);

/// Throws CameraError.
std::unique_ptr<Camera> open_camera(const CameraRequest& request);
using CameraOpener = std::function<std::unique_ptr<Camera>(const CameraRequest&)>;

}  // namespace tagd
