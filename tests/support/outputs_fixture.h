#pragma once

#include <gtest/gtest.h>

#include "service/daemon/output_set.h"
#include "service/settings/load_settings.h"
#include "tests/support/files.h"

namespace tagd {

/// The outputs of some settings, as the daemon has them.
class OutputsTest : public testing::Test {
 protected:
  /// Beside a live camera, with paths in `folder_`.
  Settings settings_with(const std::string& yaml) {
    return load_settings(
        folder_.write("tagd.yaml", "cameras: [{source: /dev/none}]\nlisten: off\n" + yaml));
  }

  void apply(const std::string& yaml) { outputs_.apply(settings_with(yaml)); }
  void publish() { outputs_.publish({frame_, report_}); }
  [[nodiscard]] OutputStatus status() const { return outputs_.status().at(0); }

  TempFolder folder_;
  std::vector<std::uint8_t> black_ = std::vector<std::uint8_t>(1 << 20);
  PixelPool pool_;
  Frame frame_ = {std::make_shared<FrameBuffer>(
      CameraImage{black_, Compression::kNone, 1024, 1024, 1024}, pool_)};
  FrameReport report_ = {.source = "front", .frame = 7, .result = {}};
  RobotInputLog inputs_;
  OutputSet outputs_{inputs_};
};

}  // namespace tagd
