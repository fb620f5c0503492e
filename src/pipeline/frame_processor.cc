#include "pipeline/frame_processor.h"

#include <utility>

namespace tagd {

CameraPoser::CameraPoser(const PoseSettings& settings, CameraGeometry geometry)
    : geometry_(std::move(geometry)) {
  const bool has_layout = !settings.layout.tags.empty();
  if (geometry_.mount && !(geometry_.calibration && has_layout)) {
    throw InputError("a mount needs a calibration and a layout");
  }
  if (!geometry_.calibration) return;
  solver_.emplace(PoseOptions{geometry_.calibration->lens, settings.tag_sizes, settings.layout,
                              settings.uncertainty});
  warnings_ = geometry_.calibration->warnings;
  if (!has_layout && settings.tag_sizes.empty()) {
    warnings_.emplace_back("there is a calibration but no tag_size, so there are no poses");
  }
}

void CameraPoser::note_frame_size(int width, int height) {
  if (!geometry_.calibration || noted_size_ == std::pair(width, height)) return;
  const Lens& lens = geometry_.calibration->lens;
  if (lens_for_frame(lens, width, height) != lens && lens.width != 0) {
    warnings_.push_back("the calibration is for " + std::to_string(lens.width) + " x " +
                        std::to_string(lens.height) + " pixels, and is rescaled to " +
                        std::to_string(width) + " x " + std::to_string(height) +
                        "; that is wrong if the camera crops in either mode");
  }
  noted_size_ = {width, height};
}

std::vector<std::string> CameraPoser::take_warnings() { return std::exchange(warnings_, {}); }

void CameraPoser::add_poses(FrameReport& report, std::span<const int> excluded_ids) {
  if (!solver_) return;
  report.lens = lens_for_frame(geometry_.calibration->lens, report.width, report.height);
  report.poses =
      solver_->solve(report.result.detections, report.width, report.height, excluded_ids);
  for (std::size_t i = 0; i < report.poses.tags.size(); ++i) {
    const Detection& tag = report.result.detections[i];
    const bool has_failed = !report.poses.tags[i] && solver_->tag_size_m(tag.family, tag.id);
    if (has_failed) report.unusable_ids.push_back(tag.id);
  }
}

void CameraPoser::draw_axes(RgbImage& picture, const FrameReport& report) const {
  for (std::size_t i = 0; i < report.poses.tags.size(); ++i) {
    if (!report.poses.tags[i]) continue;
    const Detection& tag = report.result.detections[i];
    tagd::draw_axes(picture, *report.lens, report.poses.tags[i]->pose,
                    *solver_->tag_size_m(tag.family, tag.id));
  }
}

}  // namespace tagd
