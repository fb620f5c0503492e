#pragma once

#include <map>

#include "formats/odometry_sample.h"
#include "formats/result/frame_report.h"

namespace tagd {

/// What the user believes of a camera.
struct SurveyCamera {
  std::string name;
  Lens lens;  ///< For the size of its frames.
  Pose mount = {};
  PoseSigma mount_sigma = {0.03, 3};
  double time_offset_ms = 0;  ///< The frames' times include it.
};

/// One tag in one frame.
struct TagView {
  Detection detection;
  double size_m;
  std::array<Pose, 2> poses;  ///< Solved alone; the likelier first.
};

struct SurveyFrame {
  std::size_t camera;
  std::int64_t run;  ///< Frames of one run are on one clock.
  std::int64_t capture_ns;
  std::vector<TagView> views;
};

using Odometry = std::vector<OdometrySample>;

/// The sigmas say how far what the user typed may be off. Much larger mistakes are found too.
struct SurveyInput {
  static constexpr std::size_t kMaxTags = 600;

  bool is_robot = false;  ///< Or else each frame is from anywhere, and mounts and times are unused.
  std::vector<SurveyCamera> cameras = {};
  std::vector<SurveyFrame> frames = {};  ///< In the order of their capture.

  /// A few photos would bend the lens to hide their other errors, so that must be asked for.
  [[nodiscard]] bool adjusts_lenses() const { return is_robot || lens_sigma_percent; }

  Layout layout = {};
  PoseSigma layout_sigma = {0.012, 0.7};
  std::optional<double> lens_sigma_percent = {};  ///< By default 1, and 5 pixels for the centre.
  std::optional<int> origin_id = {};              ///< That tag does not move.
  bool on_floor = false;

  // With rising times.
  std::map<std::int64_t, Odometry> recorded_odometry = {};  ///< By run.
  Odometry given_odometry = {};                             ///< If any, it is for all runs.
};

/// Gathers the frames that are worth adjusting, in bounded memory.
class FrameCollector {
 public:
  /// Beyond this, every other frame goes.
  static constexpr std::size_t kMaxViews = 60'000;

  /// Leaves out tags that are excluded or have no pose, and most frames of a camera at rest, whose
  /// errors would not average out.
  void add(std::size_t camera, std::int64_t run, const FrameReport& report,
           const PoseSolver& solver);

  std::vector<SurveyFrame> take() { return std::move(frames_); }

 private:
  struct Camera {
    std::optional<SurveyFrame> last;
    std::int64_t count = 0;
  };

  void thin_out();

  std::vector<SurveyFrame> frames_;
  std::map<std::size_t, Camera> cameras_;
  std::size_t views_ = 0;
  std::int64_t stride_ = 1;
};

}  // namespace tagd
