#include "sources/v4l2/camera_list.h"

#include <algorithm>
#include <filesystem>

#include "sources/v4l2/v4l2_modes.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// Sorted. A folder that is missing has none.
std::vector<std::string> entries_of(const char* folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::vector<std::string> stable_names_of(const std::string& node) {
  std::vector<std::string> names;
  for (const char* folder : {"/dev/v4l/by-path", "/dev/v4l/by-id"}) {
    for (const std::string& link : entries_of(folder)) {
      std::error_code ignored;  // equivalent() refuses devices.
      if (fs::canonical(link, ignored) == node) names.push_back(link);
    }
  }
  return names;
}

std::vector<FoundCamera> find_cameras() {
  std::vector<FoundCamera> cameras;
  for (const std::string& node : entries_of("/dev")) {
    if (!node.starts_with("/dev/video")) continue;
    FoundCamera camera;
    camera.node = node;
    camera.stable_names = stable_names_of(node);
    std::unique_ptr<VideoDevice> device;
    try {
      device = open_video_device(node);
      const VideoIdentity identity = identify(*device);
      camera.model = identity.card + " (" + identity.driver + ')';
      camera.is_usb = identity.driver == "uvcvideo";
      camera.modes = video_modes(*device, identity);
      camera.mode_lines = list_modes(*device, identity);
      camera.controls = list_controls(*device);
    } catch (const CameraError& error) {
      if (device) continue;  // A node for metadata, or a codec.
      camera.problem = error.what();
    }
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

}  // namespace tagd
