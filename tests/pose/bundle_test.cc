#include <gmock/gmock.h>

#include "draw/bundle_art.h"
#include "draw/scene.h"
#include "formats/result/json_report.h"
#include "pose/axes.h"
#include "tagd/detector.h"
#include "tagd/pose_solver.h"
#include "tests/support/expectations.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Three tags in a row, with x right, y up and z out of them.
Bundle dock() {
  Bundle bundle = {"dock", {}};
  for (const int id : {0, 1, 2})
    bundle.layout.tags.push_back({id, layout_pose_of({{0.3 * id, 0.1, 0}}), {}, kTagSizeM});
  return bundle;
}

std::vector<Detection> see(const Bundle& bundle, const Pose& in_camera) {
  return see_layout(wide_lens(), bundle.layout,
                    in_camera.inverse().compose(kOpticalAxes.inverse()));
}

PoseSolver solver_for(std::vector<Bundle> bundles) {
  return PoseSolver({.lens = wide_lens(), .bundles = std::move(bundles)});
}

TEST(Bundle, LiesInsideItsEllipsoidAsOftenAsItShould) {
  PoseSolver solver = solver_for({dock()});
  Random random(1);
  int count = 0;
  int inside = 0;
  while (count < 400) {
    const Pose truth = random_tag_pose(1.5, 7, 50, random).compose(kHalfTurnAboutX);
    Bundle built = dock();
    for (LayoutTag& tag : built.layout.tags) tag.pose = disturbed(tag.pose, 0.002, 0.5, random);
    std::vector<Detection> tags = see(built, truth);
    if (tags.empty()) continue;
    for (Detection& tag : tags) add_noise(tag, 0.1, random);
    const FramePoses poses = solver.solve(tags, 1280, 800);
    ASSERT_EQ(poses.bundles.size(), 1);
    ++count;
    inside += chi_squared(poses.bundles[0].pose, truth) < kChiSquared6At95 ? 1 : 0;
  }
  EXPECT_GT(inside, 0.92 * count);
}

TEST(Bundle, LeavesOutATagThatHasMovedOrIsExcluded) {
  const Pose truth = pose_from_angles({-0.3, 0, 2}, 160, 15, 5);
  Bundle built = dock();
  built.layout.tags[2].pose.translation_m[1] += 0.1;
  PoseSolver solver = solver_for({dock()});
  const BundlePose found = solver.solve(see(built, truth), 1280, 800).bundles.at(0);
  EXPECT_EQ(found.name, "dock");
  EXPECT_THAT(tag_ids(found, TagUse::kDropped), ElementsAre(2));
  EXPECT_LT(distance_m(found.pose.pose, truth), 1e-4);

  const FramePoses fewer = solver.solve(see(dock(), truth), 1280, 800, std::array{0});
  EXPECT_THAT(tag_ids(fewer.bundles.at(0), TagUse::kUsed), ElementsAre(1, 2));
  EXPECT_TRUE(solver.solve({}, 1280, 800).bundles.empty());
}

TEST(Bundle, OfOneTagAgreesWithThatTag) {
  Random random(2);
  Detection tag = see_tag(wide_lens(), pose_from_angles({0.1, 0, 0.5}, 5, 5, 0)).value();
  add_noise(tag, 0.1, random);
  const LayoutTag alone = {0, kPrintedAxes.inverse(), {}, kTagSizeM};
  const FramePoses poses = solver_for({{"alone", {{alone}}}}).solve({&tag, 1}, 1280, 800);
  EXPECT_LT(distance_m(poses.bundles.at(0).pose.pose, poses.tags[0]->pose), 1e-4);
}

TEST(Bundle, ComesBackFromTheJson) {
  FrameReport report = {.source = "a", .result = {see(dock(), {{0, 0, 2}, {0, 1, 0, 0}})}};
  Bundle named = dock();
  named.name = "a \"dock\"";
  report.poses = solver_for({named}).solve(report.result.detections, 1280, 800);
  const FrameReport again = parse_report(to_json(report));
  EXPECT_EQ(again.poses.bundles.at(0).name, named.name);
  EXPECT_EQ(to_json(again), to_json(report));
}

TEST(Bundle, NeedsOneSizeForEachTag) {
  Bundle other = {"cart", dock().layout};
  other.layout.tags[1].size_m = 0.1;
  EXPECT_THAT(message_of<InputError>([&] {
                solver_for({dock(), other});
              }),
              HasSubstr("tag 1 of the bundle dock has another size in the bundle cart"));
  other.layout.tags[1].size_m.reset();
  EXPECT_THAT(message_of<InputError>([&] { solver_for({other}); }),
              HasSubstr("the bundle cart gives no size for tag 1"));
}

TEST(Bundle, IsReadFromTheFileOfAprilTagRos) {
  TempFolder folder;
  const std::string file = folder.write("tags.yaml", R"(
standalone_tags: [{id: 4, size: 0.2}]
tag_bundles:
  [
    {name: 'cart', layout: [{id: 9, size: 0.05}]},
    {name: 'dock',
     layout: [{id: 3, size: 0.05, x: 0.1, y: 0.2, z: 0.3, qw: 1, qx: 0, qy: 0, qz: 1}, {id: 4},]}
  ])");
  const std::vector<LayoutTag> tags = read_bundle(file, "dock").layout.tags;
  ASSERT_EQ(tags.size(), 2);
  EXPECT_EQ(tags[1].size_m, 0.2);
  // Its face points along z, and after a quarter turn its top points along -x.
  EXPECT_LT(distance_m({tags[0].pose.transform({1, 0, 2})}, {{-1.9, 0.2, 1.3}}), 1e-9);
  EXPECT_THAT(message_of<InputError>([&] { read_bundle(file, "pallet"); }),
              HasSubstr("give the name of one: cart dock"));
  EXPECT_THAT(
      message_of<InputError>([] { parse_layout("tag_bundles: [{layout: [{id: 1, X: 2}]}]"); }),
      HasSubstr("unknown key 'X'"));
}

GrayImage photo_of(const Bundle& pad, const Pose& in_camera, const PinholeCamera& camera) {
  const Artwork artwork = bundle_artwork(pad);
  const LayoutTag& first = pad.layout.tags.front();
  const double top_m = first.pose.translation_m[1] +
                       tag_artwork(*first.family, first.id, *first.size_m).height_mm / 2;
  std::vector<Quadrangle> ink = artwork.ink;
  for (Quadrangle& cell : ink) {
    for (Point& corner : cell) {
      const auto [x, y, z] = in_camera.transform(
          {(corner.x - artwork.width_mm / 2) / 1000, top_m - corner.y / 1000, 0});
      corner = {camera.principal_point.x + camera.focal_px * x / z,
                camera.principal_point.y + camera.focal_px * y / z};
    }
  }
  LightImage light = LightImage::filled(1280, 800, 0.8F);
  paint(light, ink, 0.05F);
  return expose(light, {.blur_sigma_px = 0.7, .noise_sigma_levels = 1.5}, 1);
}

TEST(LandingPad, IsPlacedAllTheWayDown) {
  const PinholeCamera camera = PinholeCamera::centered(1280, 800, 70);
  const Lens lens = {1280,  800,  LensModel::kStandard, camera.focal_px, camera.focal_px,
                     639.5, 399.5};
  for (const auto& [kind, family] : {std::pair(PadKind::kBeside, Family::kTag36h11),
                                     std::pair(PadKind::kInside, Family::kTagCustom48h12)}) {
    const Bundle pad = {"pad", landing_pad(kind, family, 10, 0.5)};
    Detector detector({.backend = Backend::kCpu, .families = {family}});
    PoseSolver solver({.lens = lens, .bundles = {pad}});
    for (const double height_m : {10.0, 5.0, 2.5, 1.5, 0.9, 0.5, 0.3, 0.15}) {
      const Pose truth = pose_from_angles({0.1 * height_m, 0, height_m}, 176, 3, 40 * height_m);
      const GrayImage photo = photo_of(pad, truth, camera);
      const FramePoses poses = solver.solve(detector.detect(view_of(photo)).detections, 1280, 800);
      ASSERT_EQ(poses.bundles.size(), 1) << height_m;
      EXPECT_LT(distance_m(poses.bundles[0].pose.pose, truth), 0.01 * height_m) << height_m;
    }
  }
}

TEST(LandingPad, LeavesItsTagsRoomInEveryFamilyAndSize) {
  for (const Family family : all_families()) {
    for (const double size_m : {0.05, 0.5, 2.0})
      EXPECT_NO_THROW(bundle_artwork({"pad", landing_pad(PadKind::kBeside, family, 0, size_m)}));
  }
}

TEST(BundleArtwork, RefusesWhatNoSheetCanShow) {
  Bundle bundle = {"pad", landing_pad(PadKind::kBeside, Family::kTag36h11, 0, 0.5)};
  const auto refusal = [&] { return message_of<InputError>([&] { bundle_artwork(bundle); }); };
  bundle.layout.tags[1].pose.translation_m[1] = 0.2;
  EXPECT_THAT(refusal(), HasSubstr("tag 0 lies on tag 1"));
  bundle.layout.tags[1].pose.translation_m[2] = 0.01;
  EXPECT_THAT(refusal(), HasSubstr("not flat: tag 1"));
}

}  // namespace
}  // namespace tagd
