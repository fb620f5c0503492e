// Measures the search on tagd's own hard scenes, and prints a Markdown table.
//
//   hard_scenes found [FRAMES [SEED]]   how many tags `best`, `fast` and libapriltag find
//   hard_scenes false [FRAMES [SEED]]   how many tags they report in scenes that have none
//
// FRAMES is for each kind of scene. The GPU searches if there is one.

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <string>

#include "tagd/detector.h"
#include "tests/support/hard_scene.h"
#include "tools/benchmark/libapriltag.h"

namespace tagd::benchmark {
namespace {

struct Score {
  int tags = 0;
  int false_tags = 0;
  std::vector<double> errors_px;  ///< Four for each tag that was found.

  /// A tag is found if its corners are, on average, within a quarter of its side of the truth.
  void add(std::span<const Detection> truth, std::span<const Detection> found) {
    const auto apart_px = [](Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); };
    tags += static_cast<int>(truth.size());
    for (const Detection& tag : found) {
      const auto same = std::ranges::find(truth, tag.id, &Detection::id);
      std::array<double, 4> errors{};
      if (same != truth.end())
        std::ranges::transform(tag.corners, same->corners, errors.begin(), apart_px);
      const double total_px = errors[0] + errors[1] + errors[2] + errors[3];
      if (same == truth.end() ||
          total_px > apart_px(same->corners[0], same->corners[2]) / std::sqrt(2)) {
        ++false_tags;
      } else {
        errors_px.insert(errors_px.end(), errors.begin(), errors.end());
      }
    }
  }

  void print() {
    std::ranges::sort(errors_px);
    if (tags > 0)
      std::cout << std::setprecision(1) << 25.0 * static_cast<double>(errors_px.size()) / tags
                << "%, ";
    if (!errors_px.empty())
      std::cout << std::setprecision(2) << errors_px[errors_px.size() / 2] << " px, ";
    std::cout << false_tags << " false | ";
  }
};

void measure(bool has_tags, int frames, std::uint64_t first_seed) {
  Detector best({.mode = Mode::kBest});
  Detector fast({.mode = Mode::kFast});
  libapriltag::Detector peer(Family::kTag36h11, 2, 2);
  std::cout << std::fixed << "| Scenes | `best` | `fast` | libapriltag |\n|---|---|---|---|\n";
  for (std::size_t kind = 0; kind < kHardshipNames.size(); ++kind) {
    const auto hardship = static_cast<Hardship>(kind);
    std::array<Score, 3> scores;
    for (std::uint64_t seed = first_seed; seed < first_seed + frames; ++seed) {
      RenderedFrame frame =
          render(has_tags ? hard_scene(hardship, seed) : near_tag_scene(hardship, seed));
      if (!has_tags) frame.truth.clear();
      scores[0].add(frame.truth, best.detect(view_of(frame.image)).detections);
      scores[1].add(frame.truth, fast.detect(view_of(frame.image)).detections);
      scores[2].add(frame.truth, peer.detect(view_of(frame.image)));
    }
    std::cout << "| " << kHardshipNames[kind] << " | ";
    for (Score& score : scores) score.print();
    std::cout << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace tagd::benchmark

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty() || words.size() > 3 || (words[0] != "found" && words[0] != "false")) {
    std::cerr << "Usage: hard_scenes found|false [FRAMES [SEED]]\n";
    return 2;
  }
  tagd::benchmark::measure(words[0] == "found", words.size() > 1 ? std::stoi(words[1]) : 50,
                           words.size() > 2 ? std::stoull(words[2]) : 1);
  return 0;
} catch (const std::logic_error&) {
  std::cerr << "hard_scenes: FRAMES and SEED must be whole numbers\n";
  return 2;
} catch (const std::exception& error) {
  std::cerr << "hard_scenes: " << error.what() << '\n';
  return 1;
}
