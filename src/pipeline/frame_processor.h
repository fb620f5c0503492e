#pragma once

#include <functional>
#include <list>

#include "pipeline/frame_search.h"
#include "pipeline/fusion.h"
#include "pipeline/settings.h"

namespace tagd {

/// Turns one camera's frames into results, for every command. It has no thread, and reads the clock
/// only to report how long the search took. So the same frames, settings and inputs, in the same
/// order, always give the same results.
class FrameProcessor {
 public:
  struct Options {
    int repeat = 1;  ///< How often to search the frame. The report has the median time.

    /// Called between the work on this frame alone and its fusion, for a replay to keep its order.
    std::function<void()> wait_for_turn = {};
  };

  struct Result {
    FrameReport report;
    std::optional<PoseInputs> inputs;  ///< What a replay needs to give the same poses, if any.
  };

  /// The fusion must outlive it. Throws InputError or GpuError.
  FrameProcessor(const CameraSettings& camera, Fusion& fusion);
  FrameProcessor(const FrameProcessor&) = delete;
  FrameProcessor& operator=(const FrameProcessor&) = delete;

  /// For settings that can replace the present ones.
  void apply(const CameraSettings& camera);

  /// Throws BadFrame, InputError if the frame does not suit the lens, and GpuError.
  Result process(const Frame& frame, PoseInputs inputs, const Options& options);

  // As FrameSearch's.
  void decode_ahead(const Frame& frame) { usual_.search.decode_ahead(frame); }
  PixelPool& pool() { return usual_.search.pool(); }

  // For the lens of the latest frame.
  Detector& detector() { return latest_->search.detector(); }
  [[nodiscard]] const std::optional<PoseSolver>& pose_solver() const { return latest_->solver; }

  /// Such as "using the cpu back end: there is no GPU".
  [[nodiscard]] std::string describe_backend() const;

 private:
  /// What depends on the lens.
  struct Optics {
    explicit Optics(const CameraSettings& camera);

    const std::optional<Lens> lens;
    FrameSearch search;
    std::optional<PoseSolver> solver;
    std::optional<Lens> unmirrored_lens;  ///< The solver's, if the camera mirrors.
  };

  [[nodiscard]] std::optional<Mount> mount_for(const Frame& frame,
                                               const std::optional<SentMount>& sent) const;
  [[nodiscard]] PoseSolver solver_for(const Lens& lens) const;
  void follow_layout(const std::shared_ptr<const Layout>& sent);
  void renew_solvers();
  Optics& optics_for(const Frame& frame);
  FrameReport search(const Frame& frame, int repeat);
  Lens lens_for(FrameSize size, const std::string& origin);
  void add_poses(FrameReport& report, std::span<const int> excluded_ids);

  Fusion& fusion_;
  CameraSettings camera_;
  Optics usual_;
  std::list<Optics> others_;  ///< For frames that bring other lenses; at most kMaxCameras.
  Optics* latest_ = &usual_;

  std::shared_ptr<const Layout> sent_layout_;
  std::shared_ptr<const Layout> used_layout_;  ///< The same, unless it does not suit the settings.
  std::optional<Mount> mount_;
  std::vector<int> excluded_ids_;
  FrameSize last_size_;
};

}  // namespace tagd
