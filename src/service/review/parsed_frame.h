#pragma once

#include <map>

#include "formats/mcap/mcap.h"
#include "formats/result/frame_report.h"
#include "service/review/result_reader.h"
#include "tagd/layout.h"

namespace tagd {

/// What a recording's attachments say of the field and the lenses.
struct RecordedSetup {
  Layout layout = {};
  std::map<std::string, Lens> lenses = {};  ///< By camera.

  static RecordedSetup of(const McapMap& attachments);

  bool operator==(const RecordedSetup&) const = default;
};

/// A recorded frame, parsed.
struct ParsedFrame {
  /// Throws InputError if its result is damaged.
  ParsedFrame(const RecordedResult& frame, std::int64_t frame_position_us);

  std::int64_t position_us;
  FrameReport report;
  std::vector<int> excluded_ids;
  bool has_heading = false;
  std::optional<Pose> mount;  ///< With a picture's axes.
};

/// Null if the layout does not have it.
const LayoutTag* in_layout(const Detection& tag, const Layout& layout);

/// Where the layout and the frame's pose put a tag, in the camera.
std::optional<Pose> expected_pose(const ParsedFrame& frame, const Detection& tag,
                                  const Layout& layout);

/// Where the frame would show the middle of a tag, if the layout and the frame's pose were right.
std::optional<Point> expected_place(const ParsedFrame& frame, const Detection& tag,
                                    const RecordedSetup& setup);

}  // namespace tagd
