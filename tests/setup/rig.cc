// setup_rig SETTINGS TAGD runs the daemon with two fake cameras, on a robot that drives a figure of
// eight in the simulator's room. It leaves the room's layout and the true lens beside the settings,
// for a test to upload. Other files there stand for what a person does to the front camera: it is
// shown a calibration "board", or only a "glimpse" of one, or it is "unplugged".

#include <cmath>
#include <cstdio>
#include <numbers>

#include "base/clock.h"
#include "base/replace_file.h"
#include "base/signals.h"
#include "draw/sim_world.h"
#include "service/daemon/service.h"
#include "tests/calibrate/board_scenes.h"
#include "tests/support/encoders.h"
#include "tests/support/fake_camera.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds kPeriod = 100ms;
constexpr int kLapFrames = 80;
constexpr int kBoardFrames = 47;  ///< A prime, so that taking every few frames reaches all.
const Lens kLens = lens_for_frame(SimWorld::lens(), 640, 400);

/// page_test.py has the same path and mounts.
OdometrySample robot_at(std::chrono::nanoseconds time) {
  const double turns = to_ms(time % (kLapFrames * kPeriod)) / to_ms(kLapFrames * kPeriod);
  const double angle_rad = 2 * std::numbers::pi * turns;
  return {time, 0.7 * std::cos(angle_rad), 0.5 * std::sin(2 * angle_rad),
          angle_rad + 0.3 * std::sin(2 * angle_rad)};
}

const Pose kFrontMount = pose_from_angles({0.3, 0, 0.6}, 0, -5, 0);
const Pose kRearMount = pose_from_angles({-0.3, 0.1, 0.7}, 0, 0, 170);

std::string jpeg_of(const GrayImage& image) { return encode_jpeg(image, {JpegKind::kColor, 90}); }

std::vector<std::string> lap_pictures(const SimWorld& world, const Pose& mount) {
  const auto halve = [](Quadrangle& corners) {
    for (Point& corner : corners) corner = {corner.x / 2 - 0.25, corner.y / 2 - 0.25};
  };
  std::vector<std::string> pictures;
  for (int frame = 0; frame < kLapFrames; ++frame) {
    const auto [time, x_m, y_m, yaw_rad] = robot_at(frame * kPeriod);
    const Pose robot = pose_from_angles({x_m, y_m, 0}, 0, 0, yaw_rad * 180 / std::numbers::pi);
    Scene scene = world.scene_from(robot, mount, frame);
    scene.width = kLens.width;
    scene.height = kLens.height;
    for (Patch& patch : scene.clutter) halve(patch.corners);
    for (SceneTag& tag : scene.tags) halve(tag.corners);
    pictures.push_back(jpeg_of(render(scene).image));
  }
  return pictures;
}

void write_uploads(const fs::path& folder, Layout layout) {
  for (LayoutTag& tag : layout.tags) tag = {tag.id, tag.pose};  // As in WPILib's files.
  replace_file(folder / "room.json", to_json(layout));
  replace_file(folder / "lens.yaml", to_yaml(kLens));
}

void run(const fs::path& settings, const fs::path& program) {
  const fs::path folder = settings.parent_path();
  const SimWorld world(std::to_array({Family::kTag36h11}));
  write_uploads(folder, world.layout());

  std::atomic<int> board_views = 0;
  FakeCamera front(kLens.width, kLens.height);
  FakeCamera rear(kLens.width, kLens.height);
  front.fps = rear.fps = 1s / kPeriod;
  front.pictures = lap_pictures(world, kFrontMount);
  rear.pictures = lap_pictures(world, kRearMount);
  for (const GrayImage& picture : board_pictures({}, kLens, {.views = kBoardFrames}))
    front.pictures.push_back(jpeg_of(picture));
  rear.choose_picture = [](std::chrono::nanoseconds time) { return time / kPeriod % kLapFrames; };
  front.choose_picture = [&](std::chrono::nanoseconds time) -> std::size_t {
    const int views = board_views;
    return views > 0 ? kLapFrames + time / kPeriod % views : rear.choose_picture(time);
  };

  const std::string port = "/dev/v4l/by-path/platform-3610000.usb-usb-0:";
  const FakeCameras fakes(
      {{port + "2.1:1.0-video-index0", &front}, {port + "2.3:1.0-video-index0", &rear}});
  SetupTools tools = fakes.setup_tools();
  tools.program = program;
  Daemon daemon(
      [&] { return fakes.plugged_into(load_settings(settings, {}, default_state_folder())); }, {},
      tools);
  const std::jthread world_outside([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(20ms)) {
      board_views = exists(folder / "board") ? kBoardFrames : exists(folder / "glimpse") ? 3 : 0;
      front.fault = exists(folder / "unplugged") ? Fault::kUnplugged : Fault::kNone;
      daemon.robot_inputs().add(robot_at(monotonic_now()));
    }
  });
  serve(daemon);
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  if (argc != 3) throw tagd::Error("Usage: setup_rig SETTINGS TAGD");
  tagd::catch_signals();
  tagd::log_to_standard_error();
  tagd::run(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
