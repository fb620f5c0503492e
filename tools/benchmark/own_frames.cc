#include "tools/benchmark/own_frames.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "draw/random.h"
#include "draw/random_scene.h"
#include "tagd/error.h"

namespace tagd::benchmark {
namespace {

void write_pgm(const std::filesystem::path& path, const GrayImage& image) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file << "P5\n" << image.width << ' ' << image.height << "\n255\n";
  file.write(reinterpret_cast<const char*>(image.pixels.data()), std::ssize(image.pixels));
  if (!file.flush()) throw InputError("cannot write " + path.string());
}

GrayImage tag_in_noise() {
  GrayImage image = GrayImage::filled(1920, 1080, 0);
  Random random(1);
  std::ranges::generate(image.pixels, [&] { return random.below(256); });
  const SceneTag tag{.id = 7, .corners = {{{20, 100}, {100, 100}, {100, 20}, {20, 20}}}};
  const GrayImage paper = render({.width = 120, .height = 120, .tags = {tag}}).image;
  for (int y = 0; y < paper.height; ++y) std::ranges::copy(paper.row(y), &image.row(500 + y)[900]);
  return image;
}

}  // namespace

void write_own_frames(const std::filesystem::path& folder) {
  const RandomSceneOptions full_hd{
      .width = 1920, .height = 1080, .max_side_px = 200, .clutter_count = 300};
  for (int seed = 0; seed < 4; ++seed) {
    const std::string end = std::to_string(seed) + ".pgm";
    write_pgm(folder / "usual" / ("800p-" + end), random_frame({}, seed).image);
    write_pgm(folder / "usual" / ("1080p-" + end), random_frame(full_hd, seed).image);
  }
  write_pgm(folder / "special/noise.pgm", tag_in_noise());
  for (const int tags : {8, 50, 500}) {
    const RandomSceneOptions options{
        .width = 3840, .height = 2160, .tag_count = tags, .max_side_px = 70, .clutter_count = 1200};
    write_pgm(folder / "special" / ("4k-" + std::to_string(tags) + ".pgm"),
              random_frame(options, 1).image);
  }
}

}  // namespace tagd::benchmark
