#include "tagd/pose_solver.h"

namespace tagd {

std::string_view explain(PoseStatus status) {
  switch (status) {
    case PoseStatus::kSolved:
      return "The pose was solved.";
    case PoseStatus::kUnknownSize:
      return "No size is given for this tag.";
    case PoseStatus::kOutsideLens:
      return "A corner of the tag lies where the calibration's lens model does not reach.";
    case PoseStatus::kNotASquare:
      return "The corners are not those of a square seen from the front.";
    case PoseStatus::kBadCovariance:
      return "The covariance of the tag's corners is not positive definite.";
    case PoseStatus::kNoFit:
      return "No pose of the tag fits its corners through this lens.";
    case PoseStatus::kNoLayout:
      return "There is no layout to say where the tags are.";
    case PoseStatus::kNoTags:
      return "No tag was found in the frame.";
    case PoseStatus::kNotInLayout:
      return "None of the tags in the frame is in the layout.";
    case PoseStatus::kAllExcluded:
      return "Every tag of the layout that is in the frame is excluded.";
    case PoseStatus::kNoUsableTag:
      return "Tags of the layout are in the frame, but none that may be used has a pose.";
    case PoseStatus::kTagsDisagree:
      return "No pose fits the tags; check the layout, the tag sizes and any mounts.";
  }
  return "The reason is not known.";
}

}  // namespace tagd
