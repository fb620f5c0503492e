#include <tagd/calibration.h>
#include <tagd/detector.h>
#include <tagd/pose_solver.h>

#include <cstdio>
#include <exception>
#include <string>

#include "photo.h"

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("Usage: locate_tags PHOTO.jpg CALIBRATION TAG_SIZE_M");
  const Photo photo(argv[1]);
  const tagd::Lens lens = tagd::read_calibration(argv[2]).lens;

  tagd::Detector detector({.lens = lens});
  tagd::PoseSolver solver({.lens = lens, .tag_sizes = tagd::parse_tag_sizes(argv[3])});
  const tagd::FrameView frame{
      .data = photo.pixels.data(), .width = photo.width, .height = photo.height};
  const std::vector<tagd::Detection> tags = detector.detect(frame).detections;
  const tagd::FramePoses poses = solver.solve(tags, photo.width, photo.height);
  for (std::size_t i = 0; i < tags.size(); ++i) {
    if (!poses.tags[i]) {
      const std::string why(tagd::explain(poses.tag_statuses[i]));
      std::printf("tag %d has no pose. %s\n", tags[i].id, why.c_str());
      continue;
    }
    const auto [x, y, z] = poses.tags[i]->pose.translation_m;
    std::printf("tag %d is %.2f m right, %.2f m down and %.2f m ahead\n", tags[i].id, x, y, z);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
