#include "service/settings/load_cameras.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/clock.h"
#include "pipeline/settings/pose_table.h"
#include "sources/sim/sim_source.h"
#include "sources/v4l2/v4l2_modes.h"

namespace tagd {
namespace {

const Names kV4l2Keys = {"format", "width", "height", "fps", "exposure_ms", "gain", "controls"};
const Names kLiveKeys = {"time_offset_ms", "hung_after_ms", "frozen_after_ms"};
const Names kReplayKeys = {"pace", "loop", "topic"};

Names camera_keys() {
  Names keys = {"name", "source", "detector"};
  for (const Names* more : {&kV4l2Keys, &kLiveKeys, &kReplayKeys, &kGeometryKeys}) {
    keys.insert(keys.end(), more->begin(), more->end());
  }
  return keys;
}

std::vector<Family> read_families(const Setting& list) {
  Names names;
  for (const Family family : all_families()) names.push_back(family_name(family));
  std::vector<Family> families;
  for (const Setting& item : list.items()) families.push_back(all_families()[item.one_of(names)]);
  return families;
}

void read_detector(const Setting& value, CameraSettings& camera) {
  const Section keys(value, {"family", "ids", "mode", "decimate", "max_hamming", "backend",
                             "threads", "gpu_wait"});
  DetectorOptions& options = camera.detector;
  if (const auto v = keys["family"]) options.families = read_families(*v);
  if (const auto v = keys["ids"]) {
    options.ids.clear();
    for (const Setting& id : v->items())
      options.ids.push_back(static_cast<int>(id.integer(0, UINT16_MAX)));
  }
  if (const auto v = keys["mode"]) options.mode = v->enumerator<Mode>({"best", "fast"});
  if (const auto v = keys["decimate"]) options.decimate = v->integer(1, 4);
  if (const auto v = keys["max_hamming"]) options.max_hamming = v->integer(0, 3);
  if (const auto v = keys["backend"]) {
    options.backend = v->enumerator<Backend>({"auto", "cuda", "cpu"});
  }
  if (const auto v = keys["threads"]) options.threads = static_cast<int>(v->integer(1, 256));
  if (const auto v = keys["gpu_wait"]) options.gpu_wait = v->enumerator<GpuWait>({"sleep", "spin"});
  value.checked([&] { check_detector_options(options); });
  camera.definition += value.canonical() + '\n';
}

void read_mode(const Section& keys, CameraRequest& request) {
  if (const auto v = keys["format"]) {
    Names names;
    for (const VideoFormat& format : kVideoFormats) names.push_back(format.name);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    request.format = names[v->one_of(names)];
  }
  const auto side_px = [&](const char* key, const char* partner) {
    const std::optional<Setting> side = keys[key];
    if (side && !keys[partner]) side->fail(std::string("give ") + partner + " too");
    return side ? static_cast<int>(side->integer(kMinFrameSidePx, kMaxFrameSidePx)) : 0;
  };
  request.width = side_px("width", "height");
  request.height = side_px("height", "width");
  if (const auto v = keys["fps"]) request.fps = v->number(0.1, 2000);
}

void read_controls(const Section& keys, CameraRequest& request) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (const auto v = keys["exposure_ms"]) request.exposure_ms = v->number(0.1, 1000);
  if (const auto v = keys["gain"]) request.gain = v->integer(0, 1'000'000'000);
  if (const auto v = keys["controls"]) {
    for (const auto& [name, value] : v->entries()) {
      request.controls.emplace_back(name, value.integer(Limits::min(), Limits::max()));
    }
  }
}

void read_timing(const Section& keys, CameraSettings& camera) {
  using std::chrono::milliseconds;
  if (const auto v = keys["time_offset_ms"]) camera.time_offset = from_ms(v->number(-1000, 1000));
  // A slow camera is not a hung one.
  const double fps = camera.request.fps;
  const double slowest_ms =
      std::max(fps > 0 ? 1000 / fps : 0, camera.request.exposure_ms.value_or(0));
  camera.hung_after = std::max(camera.hung_after, milliseconds(std::lround(3 * slowest_ms)));
  if (const auto v = keys["hung_after_ms"])
    camera.hung_after = milliseconds(v->integer(50, 60'000));
  if (const auto v = keys["frozen_after_ms"]) {
    camera.frozen_after = milliseconds(v->integer(0, 60'000));
  }
  if (const auto v = keys["pace"]) camera.pace = v->enumerator<Pace>({"recorded", "fast"});
  if (const auto v = keys["loop"]) camera.loop = v->boolean();
  if (const auto v = keys["topic"]) camera.topic = v->text();
}

/// A key that would do nothing is a mistake, unless a flag has replaced the file's source.
void refuse_idle_keys(const Section& keys, const Setting& source, const CameraSettings& camera) {
  const auto refuse = [&](const Names& idle, const char* cause) {
    for (const std::string_view key : idle) {
      const std::optional<Setting> value = keys[std::string(key)];
      if (value && (value->is_flag() || !source.is_flag())) value->fail(cause);
    }
  };
  if (!camera.is_live() || camera.request.source.starts_with(kGstPrefix)) {
    refuse(kV4l2Keys, "it applies only to a camera under /dev");
  }
  if (camera.is_live()) {
    refuse(kReplayKeys, "it does not apply to a live camera");
  } else {
    refuse(kLiveKeys, "it applies only to a live camera");
  }
}

/// A name is shown to anyone, and the address of a stream may hold a password.
std::string without_login(std::string source) {
  const std::size_t scheme_end = source.find("://");
  if (scheme_end == std::string::npos) return source;
  const std::size_t start = scheme_end + 3;
  const std::size_t at = source.rfind('@', source.find(' ', start));
  return at == std::string::npos || at < start ? source : source.erase(start, at + 1 - start);
}

CameraSettings read_camera(const Setting& value, const std::optional<Setting>& detector,
                           const Flags& flags) {
  const Section keys(value, camera_keys(), flags);
  const std::optional<Setting> source = keys["source"];
  if (!source) value.fail("a camera needs a source");
  CameraSettings camera;
  const bool is_path = source->text() != kSimSourceName && !is_live_source(source->text());
  camera.request.source = is_path ? source->path().string() : source->text();
  camera.name = keys["name"] ? keys["name"]->text() : without_login(source->text());
  read_mode(keys, camera.request);
  read_controls(keys, camera.request);
  read_timing(keys, camera);
  camera.geometry = read_geometry(keys);
  refuse_idle_keys(keys, *source, camera);
  if (detector) read_detector(*detector, camera);
  if (const auto v = keys["detector"]) read_detector(*v, camera);
  camera.definition += value.canonical();
  return camera;
}

/// Among several cameras, --name picks one, where otherwise it renames.
std::vector<Setting> chosen_items(const Setting& list, const Flags& flags) {
  std::vector<Setting> items = list.items();
  if (items.empty() || items.size() > kMaxCameras) {
    list.fail("list 1 to " + std::to_string(kMaxCameras) + " cameras");
  }
  if (items.size() == 1 || !flags.contains("name")) return items;
  std::vector<std::string> names;
  for (const Setting& item : items) names.push_back(read_camera(item, std::nullopt, {}).name);
  return {items[Setting::of_flag("name", flags.at("name")).one_of({names.begin(), names.end()})]};
}

}  // namespace

std::vector<CameraSettings> read_cameras(const Setting& list,
                                         const std::optional<Setting>& detector,
                                         const Flags& flags) {
  std::vector<CameraSettings> cameras;
  for (const Setting& item : chosen_items(list, flags)) {
    CameraSettings camera = read_camera(item, detector, flags);
    if (camera.topic.empty() && flags.contains("source") && list.items().size() > 1) {
      camera.topic = camera.name;  // One recording stands in for all of them.
    }
    for (const CameraSettings& other : cameras) {
      if (other.name == camera.name) item.fail("two cameras are named '" + camera.name + "'");
      if (camera.request.source == other.request.source && camera.is_live() &&
          !camera.request.source.starts_with(kGstPrefix)) {
        item.fail("'" + other.name + "' and '" + camera.name + "' would share one device");
      }
    }
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

}  // namespace tagd
