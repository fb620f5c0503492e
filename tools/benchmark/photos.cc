// Compares tagd with libapriltag on real photos of 8 bits, where nobody knows the truth.
//
//   photos count FAMILY PHOTO...       how many tags each finds
//   photos shrink FAMILY FACTOR PHOTO  each one's median corner error in a smaller copy

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "formats/image/image_file.h"
#include "tagd/detector.h"
#include "tools/benchmark/libapriltag.h"

namespace tagd {
namespace {

using Tags = std::vector<Detection>;

constexpr double kGamma = 2.2;
constexpr double kBlurPx = 0.6;  ///< Of the smaller copy's pixels.

Tags tagd_tags(const FrameView& frame, Family family, Mode mode = Mode::kBest) {
  return Detector({.mode = mode, .families = {family}}).detect(frame).detections;
}

void count(Family family, std::span<const std::string> photos) {
  std::array<std::size_t, 4> counts = {};
  std::size_t marked = 0;
  for (const std::string& path : photos) {
    const Pixels photo = read_image(path);
    const Tags best = tagd_tags(photo.view, family);
    marked += std::ranges::count_if(best, [](auto& tag) { return tag.covered || tag.cut_off; });
    counts[0] += best.size();
    counts[1] += tagd_tags(photo.view, family, Mode::kFast).size();
    counts[2] += libapriltag::tags_at(photo.view, family, {1, 2}).size();
    counts[3] += libapriltag::tags_at(photo.view, family, {2}).size();
  }
  std::printf(
      "best %zu (%zu marked), fast %zu; libapriltag at full and half size %zu, at half size %zu\n",
      counts[0], marked, counts[1], counts[2], counts[3]);
}

/// Shrinks each row, as a smaller sensor's lens and pixels would, and gives the rows as columns.
std::vector<double> shrink_and_turn(const std::vector<double>& light, int width, int factor) {
  const int height = static_cast<int>(light.size()) / width;
  std::vector<double> turned(static_cast<std::size_t>(width / factor) * height);
  const auto share_below = [](double px) { return std::erf(px / (kBlurPx * std::sqrt(2))) / 2; };
  for (int x = 0; x < width / factor; ++x) {
    for (int from = (x - 3) * factor; from < (x + 4) * factor; ++from) {
      const double offset_px = (from + 0.5) / factor - (x + 0.5);
      const double weight = (share_below(offset_px + 0.5) - share_below(offset_px - 0.5)) / factor;
      for (int y = 0; y < height; ++y)
        turned[x * height + y] += weight * light[y * width + std::clamp(from, 0, width - 1)];
    }
  }
  return turned;
}

/// Over the tags that both lists have.
double median_error_px(const Tags& small, Tags large, int factor) {
  std::vector<double> errors_px;
  for (Detection& truth : large) {
    for (Point& corner : truth.corners)
      corner = {(corner.x + 0.5) / factor - 0.5, (corner.y + 0.5) / factor - 0.5};
    const Detection* tag = libapriltag::match_of(truth, small);
    for (std::size_t i = 0; tag != nullptr && i < truth.corners.size(); ++i) {
      errors_px.push_back(std::hypot(tag->corners[i].x - truth.corners[i].x,
                                     tag->corners[i].y - truth.corners[i].y));
    }
  }
  if (errors_px.empty()) throw Error("no tag is found in both sizes");
  std::ranges::sort(errors_px);
  return errors_px[errors_px.size() / 2];
}

void shrink(Family family, int factor, const std::string& path) {
  const Pixels photo = read_image(path);
  const FrameView& large = photo.view;
  std::vector<double> light;
  for (const std::uint8_t level : photo.bytes()) light.push_back(std::pow(level, kGamma));
  light = shrink_and_turn(shrink_and_turn(light, large.width, factor), large.height, factor);
  std::vector<std::uint8_t> levels;
  for (const double amount : light) levels.push_back(std::lround(std::pow(amount, 1 / kGamma)));
  const FrameView small = {levels.data(), large.width / factor, large.height / factor};

  const Tags truth = libapriltag::tags_at(large, family, {1});
  const Tags ours = tagd_tags(small, family);
  std::printf("best %.3f px, libapriltag %.3f px; best against its own at full size %.3f px\n",
              median_error_px(ours, truth, factor),
              median_error_px(libapriltag::tags_at(small, family, {1}), truth, factor),
              median_error_px(ours, tagd_tags(large, family), factor));
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  using namespace tagd;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() >= 3 && words[0] == "count") {
    count(parse_family(words[1]), std::span(words).subspan(2));
  } else if (words.size() == 4 && words[0] == "shrink" && std::stoi(words[2]) >= 2) {
    shrink(parse_family(words[1]), std::stoi(words[2]), words[3]);
  } else {
    throw Error("Usage: photos count FAMILY PHOTO... | photos shrink FAMILY FACTOR PHOTO");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
