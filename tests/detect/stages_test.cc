#include <algorithm>
#include <map>
#include <tuple>

#include "detect/core/team.h"
#include "detect/cpu/cpu_search.h"
#include "draw/random.h"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"
#include "tests/detect/oracle.h"

namespace tagd {
namespace {

/// The same blobs under other numbers, but for small ones, which may be left out.
testing::AssertionResult same_blobs(const oracle::BlobImage& expected, const ViewTrace& trace) {
  std::map<int, int> sizes_px;
  for (const int blob : expected.pixels) ++sizes_px[blob];
  std::map<int, std::uint32_t> forward;
  std::map<std::uint32_t, int> backward;
  for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
    const int blob = expected.pixels[i];
    const std::uint32_t found = trace.blobs[i];
    const bool consistent = forward.emplace(blob, found).first->second == found;
    const bool right = found == 0
                           ? blob == 0 || sizes_px[blob] < kMinBlobPx
                           : blob != 0 && backward.emplace(found, blob).first->second == blob;
    if (!consistent || !right) {
      return testing::AssertionFailure()
             << "at " << i % expected.width << ", " << i / expected.width;
    }
  }
  return testing::AssertionSuccess();
}

void sort_outlines(std::vector<OutlineTrace>& outlines) {
  const auto key = [](Crack crack) { return std::tuple(crack.y, crack.x, crack.gradient); };
  for (OutlineTrace& trace : outlines) std::ranges::sort(trace.cracks, {}, key);
  std::ranges::sort(outlines, {}, [&](const OutlineTrace& trace) {
    return std::pair(trace.outline.view, key(trace.cracks.at(0)));
  });
}

class Stages : public BackendTest {
 protected:
  Stages() {
    plan_.views = {{1},
                   {1, ViewFilter::kSharpen, ViewContrast::kBold},
                   {2, ViewFilter::kNone, ViewContrast::kRatio},
                   {3, ViewFilter::kMedian, ViewContrast::kStark}};
    plan_.codebooks.emplace_back(Family::kTag36h11, std::nullopt);
    plan_.codebooks.emplace_back(Family::kTagStandard41h12, std::nullopt, 1);
  }

  void expect_oracle(const GrayImage& frame) {
    SCOPED_TRACE(testing::Message() << frame.width << " x " << frame.height);
    if (!search_) {
      search_ = GetParam() == Backend::kCuda ? make_cuda_search(plan_, GpuWait::kSleep)
                                             : make_cpu_search(plan_, 2);
    }
    FrameView view = view_of(frame);
    view.stride_bytes = frame.width;
    Trace trace = search_->trace(view);
    std::vector<OutlineTrace> expected;
    for (int i = 0; i < std::ssize(plan_.views); ++i) {
      ASSERT_NO_FATAL_FAILURE(expect_view(frame, i, trace.views.at(i), expected));
    }
    ASSERT_NO_FATAL_FAILURE(expect_outlines(expected, trace.outlines));
    expect_quads(expected, trace.quads);
    outlines_seen_ += expected.size();
  }

  SearchPlan plan_;
  std::size_t outlines_seen_ = 0;

 private:
  void expect_view(const GrayImage& frame, int index, const ViewTrace& trace,
                   std::vector<OutlineTrace>& outlines) {
    SCOPED_TRACE(testing::Message() << "view " << index);
    const View view = plan_.views[index];
    const GrayImage pixels = oracle::filter(oracle::shrink(frame, view.scale), view.filter);
    ASSERT_EQ(trace.pixels, pixels.pixels);
    const GrayImage colors = oracle::threshold(pixels, view.contrast);
    ASSERT_EQ(trace.colors, colors.pixels);
    const oracle::BlobImage blobs = oracle::label(colors);
    ASSERT_TRUE(same_blobs(blobs, trace));
    std::ranges::move(oracle::outlines(colors, blobs, index), std::back_inserter(outlines));
  }

  static void expect_outlines(std::vector<OutlineTrace>& expected,
                              std::vector<OutlineTrace>& found) {
    ASSERT_EQ(found.size(), expected.size());
    sort_outlines(expected);
    sort_outlines(found);
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_EQ(found[i].outline, expected[i].outline);
      ASSERT_EQ(found[i].cracks, expected[i].cracks);
      ASSERT_EQ(found[i].points, expected[i].points);
    }
  }

  void expect_quads(const std::vector<OutlineTrace>& outlines, std::vector<Quad>& found) const {
    std::vector<Quad> expected;
    const SoloTeam team;
    for (const auto& [outline, cracks, points] : outlines) {
      Quad quad{};
      const QuadFitter fitter(team, points.data(), static_cast<int>(points.size()), outline);
      if (fitter.fit(plan_.views[outline.view], quad)) expected.push_back(quad);
    }
    const auto key = [](const Quad& quad) {
      return std::tuple(quad.view, quad.corners[0].x, quad.corners[0].y, quad.corners[2].x,
                        quad.corners[2].y);
    };
    std::ranges::sort(expected, {}, key);
    std::ranges::sort(found, {}, key);
    EXPECT_EQ(found, expected);
  }

  std::unique_ptr<Search> search_;
};

TEST_P(Stages, Spirals) {
  for (const int arm_px : {1, 2, 5}) expect_oracle(spiral(301, 203, arm_px));
}

TEST_P(Stages, Checkerboards) {
  for (const int square_px : {1, 2, 3, 8, 32}) expect_oracle(checkerboard(200, 131, square_px));
  EXPECT_GT(outlines_seen_, 150);
}

TEST_P(Stages, DiagonalLinesThroughTileCorners) {
  expect_oracle(paint(160, 160, [](int x, int y) { return (x + y) % 8 == 7 ? 255 : 0; }));
  expect_oracle(paint(160, 160, [](int x, int y) { return (x - y + 160) % 8 == 0 ? 255 : 0; }));
}

TEST_P(Stages, Noise) {
  for (const int grain_px : {1, 2, 4}) expect_oracle(noise(333, 197, grain_px, grain_px));
  EXPECT_GT(outlines_seen_, 100);
}

TEST_P(Stages, TheMostBlobsAndClustersThatATileCanHold) {
  for (const int square_px : {3, 5}) expect_oracle(square_grid(400, 300, square_px));
  EXPECT_GT(outlines_seen_, 3000);
}

TEST_P(Stages, OddSizes) {
  Random random(1);
  for (const int side : {8, 9, 31, 32, 33, 63, 64, 65, 127, 129}) {
    const int other = 8 + random.below(130);
    expect_oracle(noise(side, other, random.bits(), 1 + random.below(3)));
    expect_oracle(noise(other, side, random.bits(), 1 + random.below(3)));
  }
}

TEST_P(Stages, TheLongestSides) {
  expect_oracle(noise(kMaxFrameSidePx, 40, 1, 5));
  expect_oracle(noise(40, kMaxFrameSidePx, 2, 5));
}

TEST_P(Stages, CoarseScales) {
  plan_.views = {{4, ViewFilter::kSharpen}, {6}, {8, ViewFilter::kMedian}};
  expect_oracle(noise(8, 8, 1));
  expect_oracle(noise(611, 417, 2, 12));
}

TEST_P(Stages, RenderedScenes) {
  for (int seed = 0; seed < 3; ++seed) {
    expect_oracle(
        random_frame({.width = 641, .height = 479, .tag_count = 3, .max_side_px = 200}, seed)
            .image);
  }
  EXPECT_GT(outlines_seen_, 27);
}

TAGD_ON_BOTH_BACKENDS(Stages);

}  // namespace
}  // namespace tagd
