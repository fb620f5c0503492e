// Calls every function of 0.1.0's headers. It reads files from the working directory.

#include <tagd/calibration.h>
#include <tagd/detection.h>
#include <tagd/detector.h>
#include <tagd/error.h>
#include <tagd/family.h>
#include <tagd/frame.h>
#include <tagd/layout.h>
#include <tagd/lens.h>
#include <tagd/pose.h>
#include <tagd/pose_solver.h>
#include <tagd/robot_solver.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <type_traits>
#include <utility>

#include "check.h"

namespace {

using namespace tagd;

static_assert(std::is_base_of_v<std::runtime_error, Error>);
static_assert(std::is_base_of_v<Error, InputError> && std::is_base_of_v<Error, GpuError>);
static_assert(kMinFrameSidePx <= 8 && kMaxFrameSidePx >= 8192 && Detector::kMaxFramesInFlight >= 2);
static_assert(HeadingHistory::kMaxSamples >= 1024 && HeadingHistory::kStaleAfterNs == 100'000'000);
static_assert(bytes_per_pixel(PixelFormat::kGray8) == 1 &&
              bytes_per_pixel(PixelFormat::kNv12) == 1);
static_assert(bytes_per_pixel(PixelFormat::kYuyv) == 2 && bytes_per_pixel(PixelFormat::kUyvy) == 2);
static_assert(bytes_per_pixel(PixelFormat::kBgr) == 3 && bytes_per_pixel(PixelFormat::kRgb) == 3);
static_assert(bytes_per_pixel(PixelFormat::kGray16) == 2);

constexpr int kSidePx = 160;

bool near(double value, double expected, double tolerance) {
  return std::abs(value - expected) <= tolerance;
}

bool refuses(const auto& call) {
  try {
    call();
    return false;
  } catch (const InputError&) {
    return true;
  }
}

std::string text_of(const char* path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// Through the move constructor and the move assignment.
template <typename Type>
Type moved(Type object) {
  Type other(std::move(object));
  object = std::move(other);
  return object;
}

void check_families() {
  using enum Family;
  for (const auto& [family, name] : {std::pair{kTag16h5, "tag16h5"},
                                     {kTag25h9, "tag25h9"},
                                     {kTag36h10, "tag36h10"},
                                     {kTag36h11, "tag36h11"},
                                     {kTagCircle21h7, "tagCircle21h7"},
                                     {kTagCircle49h12, "tagCircle49h12"},
                                     {kTagCustom48h12, "tagCustom48h12"},
                                     {kTagStandard41h12, "tagStandard41h12"},
                                     {kTagStandard52h13, "tagStandard52h13"},
                                     {kTag36h11Border2, "tag36h11Border2"}}) {
    CHECK(family_name(family) == name && parse_family(name) == family);
    CHECK(std::ranges::count(all_families(), family) == 1);
  }
  CHECK(refuses([] { parse_family("none"); }));
}

void check_files() {
  const Calibration front = read_calibration("front.yaml");
  CHECK(front == parse_calibration(text_of("front.yaml")));
  CHECK(front.lens.model == LensModel::kStandard && front.lens.width == 640);
  const Lens rear = read_calibration("rear.yaml", "cam1").lens;
  CHECK(rear == parse_calibration(text_of("rear.yaml"), "cam1").lens && rear.fx == 420);
  check_lens(rear);
  CHECK(refuses([] { check_lens({}); }));
  CHECK(lens_for_frame(rear, 2 * rear.width, 2 * rear.height).fx == 840);

  const Layout layout = read_layout("layout.json");
  CHECK(layout.tags.size() == 24 && layout.tags == parse_layout(text_of("layout.json")).tags);
  CHECK(parse_tag_sizes("0.5,tag25h9:3=0.25") ==
        std::vector<TagSize>{{0.5}, {0.25, Family::kTag25h9, 3}});
}

/// Tag 0 of tag36h11, upright and 80 pixels wide, in the middle of a white frame.
void draw_tag(std::uint8_t* pixels) {
  constexpr const char* kCells[] = {"########", "#..#.#.#", "##...#.#", "##..####",
                                    "#.#.####", "##.#..##", "####.###", "########"};
  std::fill_n(pixels, kSidePx * kSidePx, 220);
  for (int y = 0; y < 80; ++y) {
    for (int x = 0; x < 80; ++x) {
      if (kCells[y / 10][x / 10] == '#') pixels[(y + 40) * kSidePx + x + 40] = 30;
    }
  }
}

std::vector<Detection> check_detector() {
  check_frame_size(kSidePx, kSidePx);
  CHECK(refuses([] { check_frame_size(0, 0); }));
  const DetectorOptions usual;
  CHECK(usual.backend == Backend::kAuto && usual.mode == Mode::kBest);
  CHECK(usual.gpu_wait != GpuWait::kSpin && Detector().backend() != Backend::kAuto);

  Detector detector = moved(Detector(DetectorOptions{Backend::kCpu}));
  CHECK(detector.backend() == Backend::kCpu && !detector.backend_note().empty());
  const FrameMemory memory = detector.allocate_frame(kSidePx * kSidePx);
  draw_tag(memory.get());
  const FrameView frame{memory.get(), kSidePx, kSidePx};

  std::vector<Detection> tags = detector.detect(frame).detections;
  CHECK(tags.size() == 1 && tags[0].family == Family::kTag36h11 && tags[0].id == 0);
  CHECK(near(tags[0].corners[0].x, 39.5, 0.3) && near(tags[0].corners[0].y, 119.5, 0.3));
  detector.submit(frame);
  CHECK(detector.collect().detections.size() == 1);
  CHECK(!detector.draw_stages(frame).empty());
  return tags;
}

/// The tag is 1 m ahead of the camera, and the camera 0.25 m ahead of the robot's origin.
void check_solvers(const std::vector<Detection>& tags) {
  const Lens lens{kSidePx, kSidePx, LensModel::kStandard, 320, 320, 79.5, 79.5};
  const Layout layout{{{0, pose_from_angles({3, 0, 0.5}, 0, 0, 180)}}};
  PoseSolver camera = moved(PoseSolver(PoseOptions{lens, {{0.25}}, layout}));
  CHECK(camera.tag_size_m(Family::kTag36h11, 0) == 0.25);
  CHECK(!camera.solve(tags, kSidePx, kSidePx, std::vector{0}).camera);
  const FramePoses poses = camera.solve(tags, kSidePx, kSidePx);
  CHECK(near(poses.tags.at(0).value().pose.translation_m[2], 1, 0.02));
  CHECK(near(poses.camera.value().pose.translation_m[0], 2, 0.02));

  HeadingHistory headings;
  headings.add(1'000'000, -0.001);
  headings.add(3'000'000, 0.001);
  const RobotFrame frame{"front", {{0.25, 0, 0.5}}, 2'000'000, headings.at(2'000'000)};
  CHECK(near(frame.heading.value().yaw_rad, 0, 1e-6));

  CHECK(!RobotSolver().solve(frame, FramePoses{}));
  const RobotPose robot = moved(RobotSolver(RobotOptions{true})).solve(frame, poses).value();
  CHECK(near(robot.pose.translation_m[0], 1.75, 0.02) && robot.heading_used && robot.floor_used);
}

}  // namespace

int main() {
  check_aggregates();
  check_families();
  check_files();
  check_solvers(check_detector());
}
