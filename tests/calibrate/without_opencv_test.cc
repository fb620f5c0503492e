#include <gmock/gmock.h>

#include "tests/support/program.h"

namespace tagd {
namespace {

TEST(WithoutOpenCv, CalibrateAndCharucoSayWhatTheyNeed) {
  const Outcome outcome = run_tagd({"calibrate", "pictures"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.log, testing::HasSubstr("built without OpenCV"));
  EXPECT_THAT(run_tagd({"print", "--board=charuco"}).log,
              testing::HasSubstr("built without OpenCV's ArUco"));
}

}  // namespace
}  // namespace tagd
