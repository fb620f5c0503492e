#include "tagd/calibration.h"

#include <locale>

#include "base/document/document.h"
#include "tests/formats/samples.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Lens kSampleLens = {1280,
                          800,
                          LensModel::kStandard,
                          910.5,
                          912,
                          641.25,
                          398.5,
                          {-0.125, 0.0625, 1e-3, -2e-3, 0.015}};

std::string refusal(const std::string& text, const std::string& camera = "") {
  return message_of<InputError>([&] { parse_calibration(text, camera); });
}

std::string edited(const std::string& name, std::string_view from, std::string_view to) {
  return replaced(sample(name), from, to);
}

TEST(Calibration, EveryFormatGivesTheSameLensHoweverItWasSaved) {
  for (const char* name : {"opencv.yaml", "opencv.xml", "opencv.json", "ros.yaml",
                           "photonvision.json", "mrcal.cameramodel"}) {
    const std::string text = sample(name);
    std::string utf16 = "\xFF\xFE";
    for (const char letter : text) utf16 += {letter, '\0'};
    for (const std::string& saved :
         {text, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), utf16, "\n" + text,
          replaced(text, "398.5", "+3985.E-001"), replaced(text, "1280", "01280")}) {
      EXPECT_EQ(parse_calibration(saved), (Calibration{kSampleLens, {}})) << saved;
    }
  }
}

TEST(Calibration, ReadsOlderAndPlainerFiles) {
  const std::string old = edited("photonvision.json", "distCoeffs", "cameraExtrinsics");
  EXPECT_EQ(parse_calibration(replaced(old, "lensmodel", "unknown")).lens, kSampleLens);

  const Calibration sizeless = parse_calibration(R"(// Typed in
{
      "matrix": [[910.5, 0, 641.25], [0, 912, 398.5], [0, 0, 1]],
      "disto": [[-0.125, 0.0625, 0.001, -0.002, 0.015]]})");
  EXPECT_THAT(sizeless.warnings, ElementsAre(HasSubstr("no frame size")));
  EXPECT_EQ(lens_for_frame(sizeless.lens, 1280, 800), kSampleLens);
  EXPECT_THROW(lens_for_frame(sizeless.lens, 640, 400), InputError);
}

TEST(Calibration, ReadsCalibDbsJson) {
  for (const std::string matrix : {"[[910.5, 0, 641.25], [0, 912, 398.5], [0, 0, 1]]",
                                   R"({"type_id": "opencv-matrix", "rows": 3, "cols": 3, "dt": "d",
            "data": [910.5, 0, 641.25, 0, 912, 398.5, 0, 0, 1]})"}) {
    EXPECT_EQ(parse_calibration(R"({"distortion_model": "rectilinear", "img_size": [1280, 800],
        "distortion_coefficients": [-0.125, 0.0625, 0.001, -0.002, 0.015], "camera_matrix": )" +
                                matrix + '}'),
              (Calibration{kSampleLens, {}}));
  }
}

TEST(Calibration, TheIdentityIsNone) {
  EXPECT_THAT(refusal("{K: [1, 0, 0, 0, 1, 0, 0, 0, 1], D: [0, 0, 0, 0, 0]}"),
              HasSubstr("never calibrated"));
}

TEST(Calibration, ChoosesACameraOfAKalibrChain) {
  const Calibration first = parse_calibration(sample("kalibr.yaml"));
  EXPECT_EQ(first.lens.fx, 460.5);
  EXPECT_THAT(first.warnings, ElementsAre(HasSubstr("using cam0")));
  const Calibration second = parse_calibration(sample("kalibr.yaml"), "cam1");
  EXPECT_EQ(
      second.lens,
      (Lens{752, 480, LensModel::kFisheye, 380, 381, 376, 240, {0.01, -0.002, 0.003, -0.0004}}));
  EXPECT_THAT(second.warnings, IsEmpty());
  EXPECT_THAT(refusal(sample("kalibr.yaml"), "cam2"), HasSubstr("has no 'cam2'"));
  EXPECT_THAT(refusal(sample("ros.yaml"), "cam1"), HasSubstr("no Kalibr chain"));
}

TEST(Calibration, DoesNotSilentlyGuessTheModelOfFourCoefficients) {
  const std::string four = replaced(edited("opencv.yaml", ", 0.015", ""), "rows: 5", "rows: 4");
  EXPECT_THAT(parse_calibration(four).warnings, ElementsAre(HasSubstr("fisheye_model")));
  EXPECT_EQ(parse_calibration(four + "fisheye_model: 1\n").lens.model, LensModel::kFisheye);
  EXPECT_THAT(parse_calibration(four + "fisheye_model: 0\n").warnings, IsEmpty());
}

TEST(Calibration, CropsToARegionOfInterest) {
  const Lens lens = parse_calibration(sample("ros.yaml") +
                                      "roi: {x_offset: 40, y_offset: 8, width: 640, height: 480}")
                        .lens;
  EXPECT_EQ(std::tuple(lens.width, lens.height, lens.cx, lens.cy),
            std::tuple(640, 480, 601.25, 390.5));
}

TEST(Calibration, WarnsOfAModelThatFoldsOver) {
  EXPECT_THAT(parse_calibration(edited("ros.yaml", "-0.125, 0.0625", "-0.3, 0")).warnings,
              ElementsAre(HasSubstr("folds over")));
}

TEST(Calibration, NamesTheCauseOfARefusal) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" \n", "is empty"},
      {"just words", "has no 'camera_matrix'"},
      {std::string("\x89PNG\0", 5), "not text"},
      {"{\"a\": [1, 2", "bad JSON"},
      {"a: [1, 2\nb: }", "bad YAML in line 2"},
      {"<a><b></a>", "bad XML in line 1"},
      {"<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", "DOCTYPE"},
      {"M1: [1]\nM2: [2]", "stereo"},
      {sample("ros.yaml") + "image_width: 640", "'image_width' is given twice"},
      {edited("ros.yaml", "image_height", "rows"), "has no 'image_height'"},
      {edited("ros.yaml", "distortion_coefficients", "x"), "has no 'distortion_coefficients'"},
      {edited("ros.yaml", "plumb_bob", "double_sphere"), "double_sphere, a model that is not"},
      {edited("ros.yaml", "plumb_bob", "equidistant"), "fisheye model takes 4"},
      {edited("ros.yaml", "910.5", "910,5"), "has 10 numbers, but needs 9"},
      {edited("ros.yaml", "910.5", ".nan"), "'camera_matrix.data[0]' is '.nan'"},
      {edited("ros.yaml", "910.5", "0"), "never calibrated"},
      {edited("ros.yaml", "910.5", "-910"), "focal lengths"},
      {edited("ros.yaml", "1280", "1280.5"), "not a whole number"},
      {edited("ros.yaml", "641.25, 0, 912, 398.5, 0, 0", "0, 0, 912, 0, 641, 398"), "transposed"},
      {"K: [9, 0, 4, 0, 9, 4, 0, 0, 1]\nD: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]", "tilted"},
      {edited("kalibr.yaml", "pinhole", "omni"), "'cam0.camera_model' is omni"},
      {edited("mrcal.cameramodel", "OPENCV5", "CAHVOR"), "LENSMODEL_CAHVOR"},
      {edited("mrcal.cameramodel", "OPENCV5", "OPENCV8"), "has 9 numbers, but needs 12"},
      {edited("photonvision.json", "_OPENCV", "_STERIOGRAPHIC"), "not supported"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(refusal(text), HasSubstr(cause));
}

TEST(Calibration, LimitsSizeAndNesting) {
  const auto repeated = [](std::string_view text, std::size_t count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
  };
  EXPECT_THAT(refusal(repeated("{\"a\":", 5000)), HasSubstr("nested deeper"));
  EXPECT_THAT(refusal(repeated("- ", 5000)), HasSubstr("nested deeper"));
  EXPECT_THAT(refusal(repeated("<a>", 5000)), HasSubstr("nested deeper"));
  EXPECT_THAT(refusal(std::string(kMaxYamlBytes + 1, 'a')), HasSubstr("2 MiB"));
  EXPECT_THAT(refusal(std::string(kMaxDocumentBytes + 1, '{')), HasSubstr("64 MiB"));

  std::string doubling = "- &0 [1]\n";
  for (int i = 0; i < 25; ++i) {
    const std::string last = std::to_string(i);
    doubling.append("- &").append(std::to_string(i + 1) + " [*" + last + " , *" + last + " ]\n");
  }
  EXPECT_THAT(refusal(doubling), HasSubstr("more than 1000000 values"));
}

TEST(Calibration, NamesTheFile) {
  TempFolder folder;
  const auto refusal_of_file = [](const std::string& path) {
    return message_of<InputError>([&] { read_calibration(path); });
  };
  EXPECT_THAT(refusal_of_file(folder.path("none.yaml")), HasSubstr("none.yaml: No such file"));
  EXPECT_THAT(refusal_of_file(folder.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(read_calibration(folder.write("chain.txt", sample("kalibr.yaml"))).warnings,
              ElementsAre(HasSubstr("chain.txt: the file has several")));
}

TEST(Calibration, IsWrittenAsAWholeCameraInfoFile) {
  EXPECT_EQ(to_yaml(kSampleLens, "front-left 2"), R"(camera_name: "front_left_2"
image_width: 1280
image_height: 800
camera_matrix:
  rows: 3
  cols: 3
  data: [910.5, 0, 641.25, 0, 912, 398.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.125, 0.0625, 0.001, -0.002, 0.015]
rectification_matrix:
  rows: 3
  cols: 3
  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]
projection_matrix:
  rows: 3
  cols: 4
  data: [910.5, 0, 641.25, 0, 0, 912, 398.5, 0, 0, 0, 1, 0]
)");
}

TEST(Calibration, ComesBackBitForBitInEveryModel) {
  for (const int count : {0, 4, 5, 8, 12}) {
    Lens lens = {1280,       800,        count == 4 ? LensModel::kFisheye : LensModel::kStandard,
                 2731.0 / 3, 6385.0 / 7, 7054.0 / 11,
                 5181.0 / 13};
    if (count == 0) lens.width = lens.height = 0;
    for (int i = 0; i < count; ++i) lens.coefficients[i] = 1e-4 / (3 + i);
    EXPECT_EQ(parse_calibration(to_yaml(lens)).lens, lens) << to_yaml(lens);
  }
}

TEST(Calibration, IsWrittenAlikeInEveryLocale) {
  struct Thousands : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global({std::locale::classic(), new Thousands});
  const std::string text = to_yaml(kSampleLens);
  std::locale::global(before);
  EXPECT_THAT(text, HasSubstr("image_width: 1280\n"));
}

TEST(Lens, IsRescaledOnlyForTheSameShape) {
  const Lens half = lens_for_frame(kSampleLens, 640, 400);
  EXPECT_EQ(half, (Lens{640, 400, LensModel::kStandard, 455.25, 456, 320.375, 199,
                        kSampleLens.coefficients}));
  EXPECT_NO_THROW(lens_for_frame(kSampleLens, 427, 267));
  EXPECT_THAT(message_of<InputError>([] { lens_for_frame(kSampleLens, 1280, 720); }),
              HasSubstr("1280 x 800 pixels, but the frame is 1280 x 720"));
}

}  // namespace
}  // namespace tagd
