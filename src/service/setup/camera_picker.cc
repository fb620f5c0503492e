#include "service/setup/camera_picker.h"

#include <algorithm>

#include "base/clock.h"
#include "base/document/json_writer.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/source.h"
#include "service/dashboard/picture.h"
#include "service/settings/load_settings.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t kLeastPictureWidthPx = 320;
constexpr auto kExposureSettlingTime = 400ms;
constexpr auto kPicturePatience = 3s;

/// By its port if it can be, since numbers change at a boot, and cameras of one model share an id.
const std::string& source_of(const FoundCamera& camera) {
  return camera.stable_names.empty() ? camera.node : camera.stable_names.front();
}

const CameraSettings* user_of(const FoundCamera& found, const Settings& settings) {
  const auto user = std::ranges::find_if(settings.cameras, [&](const CameraSettings& camera) {
    const std::string& source = camera.values[kCamera.source];
    return source == found.node || std::ranges::count(found.stable_names, source) > 0;
  });
  return user == settings.cameras.end() ? nullptr : &*user;
}

void add_modes(JsonWriter& json, const std::vector<VideoMode>& modes) {
  json.open('[');
  for (const VideoMode& mode : modes) {
    json.open('{').key("format").text(mode.format);
    json.key("width").integer(mode.width).key("height").integer(mode.height).key("rates").open('[');
    for (const double rate : mode.rates) json.with_digits(rate, 4);
    json.close(']').close('}');
  }
  json.close(']');
}

Flags modest_flags_for(const FoundCamera& camera) {
  Flags flags = {{"source", source_of(camera)}};
  const auto mode = std::ranges::min_element(camera.modes, {}, [](const VideoMode& any) {
    return std::tuple(any.width < kLeastPictureWidthPx, any.format != "mjpeg", any.width);
  });
  if (mode == camera.modes.end() || mode->width == 0) return flags;
  flags["format"] = mode->format;
  flags["width"] = std::to_string(mode->width);
  flags["height"] = std::to_string(mode->height);
  return flags;
}

}  // namespace

std::string found_cameras_json(const SetupTools& tools, const Settings& settings) {
  JsonWriter json;
  json.open('[');
  for (const FoundCamera& camera : tools.find_cameras()) {
    const CameraSettings* user = user_of(camera, settings);
    json.open('{').key("source").text(source_of(camera)).key("model").text(camera.model);
    json.key("problem").text(camera.problem);
    json.key("used_by").text_or_null(user != nullptr ? user->name : "");
    add_modes(json.key("modes"), camera.modes);
    json.close('}');
  }
  return json.close(']').take();
}

std::string picture_from(const std::string& source, const SetupTools& tools,
                         const Settings& settings) {
  const std::vector<FoundCamera> cameras = tools.find_cameras();
  const auto found = std::ranges::find(cameras, source, source_of);
  if (found == cameras.end()) throw InputError("no such camera is plugged in");
  if (const CameraSettings* user = user_of(*found, settings))
    throw InputError("this is the camera '" + user->name + "', which the dashboard shows");

  const CameraSettings camera =
      tools.plug_in(load_settings({}, modest_flags_for(*found))).cameras.front();
  PixelPool pool;
  const std::unique_ptr<Source> device = camera.kind->open({camera, source, pool});
  std::optional<std::chrono::nanoseconds> first_time;
  for (const auto end = monotonic_now() + kPicturePatience; monotonic_now() < end;) {
    try {
      const std::optional<Frame> frame = device->next();
      if (!frame) continue;
      first_time = first_time.value_or(monotonic_now());
      if (monotonic_now() < *first_time + kExposureSettlingTime) continue;
      const FrameView& view = frame->buffer->on_host(pool).view;
      std::vector<std::uint8_t> storage;
      return shrunk_jpeg(gray_of(view, storage), preview_scale(view.width, view.height));
    } catch (const InputError&) {
      // A stream often starts with a damaged frame.
    }
  }
  throw CameraError("it is open, but sends no picture; check its cable");
}

}  // namespace tagd
