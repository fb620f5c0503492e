#include "sources/gstreamer/argus/argus_source.h"

#include <cmath>

#include "base/clock.h"
#include "pipeline/settings/camera_table.h"
#include "sources/gstreamer/gst_camera.h"

namespace tagd {
namespace {

constexpr std::string_view kPrefix = "argus:";

/// What every sensor that JetPack supports can do.
constexpr std::int64_t kUsualWidth = 1280;
constexpr std::int64_t kUsualHeight = 720;
constexpr double kUsualFps = 30;

bool is_argus(const std::string& source) { return source.starts_with(kPrefix); }

std::string held_at(const std::string& property, std::int64_t value) {
  return ' ' + property + "=\"" + std::to_string(value) + ' ' + std::to_string(value) + '"';
}

class ArgusCamera : public Source {
 public:
  explicit ArgusCamera(const SourceRequest& request)
      : pipeline_(argus_pipeline(request.camera.values)),
        exposure_(from_ms(request.camera.values[kSensor.exposure_ms])),
        camera_(open_gst_camera(pipeline_, request.pool)) {}

  std::optional<Frame> next() override {
    std::optional<Frame> frame = camera_->next();
    drops_ += camera_->take_drops();
    facts_ = camera_->facts();
    if (frame) frame->time -= exposure_ / 2;
    return frame;
  }

  void adjust(const CameraSettings& camera) override {
    if (argus_pipeline(camera.values) != pipeline_)
      throw CameraError("it starts again, with the new exposure or gain");
  }

 private:
  const std::string pipeline_;
  const std::chrono::nanoseconds exposure_;
  const std::unique_ptr<Source> camera_;
};

void complete(Settings& settings) {
  for (const CameraSettings& camera : settings.cameras) {
    if (is_argus(camera.values[kCamera.source])) argus_pipeline(camera.values);
  }
}

}  // namespace

std::string argus_pipeline(const SettingValues& camera) {
  const std::string number = camera[kCamera.source].substr(kPrefix.size());
  if (number.empty() || number.size() > 2 ||
      number.find_first_not_of("0123456789") != std::string::npos)
    camera.fail(kCamera.source, "give the sensor's number, as in argus:0");
  check_sensor_settings(camera);
  if (camera.find(kSensor.gain) == 0) camera.fail(kSensor.gain, "Argus's least gain is 1");
  if (camera.find(kSensor.fps).value_or(kUsualFps) < 1)
    camera.fail(kSensor.fps, "Argus's least rate is 1");

  // Denoising and sharpening move edges.
  std::string text = "nvarguscamerasrc sensor-id=" + number + " tnr-mode=0 ee-mode=0";
  if (const auto exposure_ms = camera.find(kSensor.exposure_ms))
    text += held_at("exposuretimerange", from_ms(*exposure_ms).count());
  if (const auto gain = camera.find(kSensor.gain))
    text += held_at("gainrange", *gain) + held_at("ispdigitalgainrange", 1);
  // The element takes whole frames a second only.
  const std::int64_t fps = std::lround(camera.find(kSensor.fps).value_or(kUsualFps));
  return text + " ! video/x-raw(memory:NVMM),format=NV12,width=" +
         std::to_string(camera.find(kSensor.width).value_or(kUsualWidth)) +
         ",height=" + std::to_string(camera.find(kSensor.height).value_or(kUsualHeight)) +
         ",framerate=" + std::to_string(fps) + "/1 ! nvvidconv ! video/x-raw,format=GRAY8";
}

SourceKind argus_source() {
  return {
      .description = "a CSI camera through Argus",
      .nature = SourceNature::kLive,
      .claims = is_argus,
      .open = [](const SourceRequest& request) { return std::make_unique<ArgusCamera>(request); },
      .rows = kSensor.rows,
      .complete = complete,
      .start_time = std::chrono::seconds(10),
      .last_resort =
          "Argus needs a Jetson with the package nvidia-l4t-gstreamer, and a size and rate that "
          "the sensor has; if all that holds, run 'sudo systemctl restart nvargus-daemon', or "
          "else reboot"};
}

}  // namespace tagd
