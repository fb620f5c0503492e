#include <cmath>
#include <iterator>
#include <sstream>

#include "formats/image/image_file.h"
#include "tagd/calibration.h"
#include "tagd/detector.h"
#include "tagd/pose_solver.h"
#include "tests/formats/samples.h"
#include "tests/support/corpus.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// Real calibrations and layouts are in `formats`, beside the corpus.
class RealFilesOfPoses : public CorpusTest {
 protected:
  [[nodiscard]] fs::path formats() const { return corpus() / ".." / "formats"; }
};

/// The numbers of the first list in brackets after the key, found without the reader under test.
std::vector<double> list_after(const std::string& text, const std::string& key) {
  const std::size_t start = text.find('[', text.find(key)) + 1;
  std::string list = text.substr(start, text.find(']', start) - start);
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  return {std::istream_iterator<double>(words), {}};
}

/// fx, fy, cx, cy and twelve coefficients.
std::vector<double> numbers_in(const std::string& text) {
  const auto has = [&](const char* key) { return text.find(key) != std::string::npos; };
  std::vector<double> numbers;
  if (has("cameraIntrinsics") || has("camera_matrix")) {
    const auto k = list_after(text, has("camera_matrix") ? "camera_matrix" : "cameraIntrinsics");
    numbers = {k.at(0), k.at(4), k.at(2), k.at(5)};
  } else {
    numbers = list_after(text, has("cam0:") ? "intrinsics:" : "'intrinsics'");
  }
  for (const char* key : {"distortion_coeff", "distCoeffs", "cameraExtrinsics"}) {
    if (has(key)) std::ranges::copy(list_after(text, key), std::back_inserter(numbers));
  }
  numbers.resize(16);
  return numbers;
}

TEST_F(RealFilesOfPoses, CalibrationsLoadWithTheirNumbers) {
  std::vector<fs::path> paths(fs::directory_iterator(formats() / "calibration"), {});
  for (const fs::path& path : fs::directory_iterator(corpus() / "truth")) {
    if (path.extension() == ".json") paths.push_back(path);
  }
  ASSERT_GE(paths.size(), 13);
  for (const fs::path& path : paths) {
    SCOPED_TRACE(path);
    const auto is = [&](const char* word) {
      return path.filename().string().find(word) != std::string::npos;
    };
    if (is("splined") || is("stereo")) {
      EXPECT_THAT(message_of<InputError>([&] { read_calibration(path); }),
                  HasSubstr(is("stereo") ? "is a stereo calibration" : "LENSMODEL_SPLINED"));
      continue;
    }
    const Lens lens = read_calibration(path).lens;
    std::vector<double> numbers = {lens.fx, lens.fy, lens.cx, lens.cy};
    std::ranges::copy(lens.coefficients, std::back_inserter(numbers));
    EXPECT_EQ(numbers, numbers_in(read_file(path)));
    EXPECT_EQ(lens.model == LensModel::kFisheye, is("equidistant"));
    EXPECT_NEAR(lens.cx / lens.width, 0.5, 0.05);
    EXPECT_NEAR(lens.cy / lens.height, 0.5, 0.25);
  }
}

TEST_F(RealFilesOfPoses, LayoutsLoadWithAllTheirTags) {
  const std::map<std::string, std::size_t> counts = {
      {"2023", 8}, {"2024", 16}, {"2025", 22}, {"2026", 32}};
  for (const fs::path& path : fs::directory_iterator(formats() / "layouts")) {
    const Layout layout = read_layout(path);
    EXPECT_EQ(layout.tags.size(), counts.at(path.filename().string().substr(0, 4))) << path;
    EXPECT_NEAR(layout.width_m, 8.1, 0.12) << path;
  }
  const Layout old_keys = read_layout(formats() / "layouts/2026-rebuilt-welded.json");
  EXPECT_EQ(read_layout(formats() / "layouts/2026-rebuilt-welded.wpilib2027.json"), old_keys);
  const Pose first = {{11.8779798, 7.4247756, 0.889}, {0, 0, 0, 1}};
  EXPECT_LT(distance_m(old_keys.tags[0].pose, first) + angle_deg(old_keys.tags[0].pose, first),
            1e-9);
}

TEST_F(RealFilesOfPoses, TheCamerasHeightIsWithinThreeDeviations) {
  constexpr double kTrueHeightM = 0.756;
  const Lens lens = read_calibration(corpus() / "truth/frc2023-lifecam-1280-intrinsics.json").lens;
  PoseSolver solver({lens, {{kTagSizeM}}, read_layout(formats() / "layouts/2024-crescendo.json")});
  Detector detector({.backend = Backend::kCpu});
  int photos = 0;
  int honest = 0;
  for (const fs::path& path : fs::directory_iterator(corpus() / "photos")) {
    if (!path.filename().string().starts_with("frc2024")) continue;
    const Pixels frame = read_image(path);
    const auto pose = solver.solve(detector.detect(frame.view).detections, 1280, 720).camera;
    if (!pose || pose->tags.size() < 2) continue;
    const double sigma_m = std::sqrt(pose->covariance[14]);
    const double sigmas = std::abs(pose->pose.translation_m[2] - kTrueHeightM) / sigma_m;
    std::cout << sigmas << " deviations of " << sigma_m << " m\n";
    ++photos;
    honest += sigmas < 3;
    EXPECT_LT(sigma_m, 0.25) << path;
  }
  EXPECT_GE(photos, 7);
  EXPECT_GE(honest, photos - 1);
}

}  // namespace
}  // namespace tagd
