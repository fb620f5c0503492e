#pragma once

#include <map>
#include <span>

#include "formats/mcap/mcap.h"
#include "service/review/glance.h"
#include "service/review/result_reader.h"
#include "tagd/layout.h"

// Why a frame's pose came out as it did, in sentences. A result holds only the verdicts, so the
// evidence is worked out again from it and from the recorded settings.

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

enum class Tone : std::uint8_t { kPlain, kWarning, kBad };

struct Reason {
  Tone tone;
  std::string text;
};

/// `before` is the frame with the pose before this one's, if any. `others` are the nearest frames
/// of the other cameras.
std::vector<Reason> reasons_for(const ParsedFrame& frame, const ParsedFrame* before,
                                std::span<const ParsedFrame* const> others,
                                const RecordedSetup& setup);

/// Whether the main pose of the frame has left out that tag.
bool has_dropped(const FrameReport& report, int id);

/// Where the frame would show the middle of a tag, if the layout and the frame's pose were right.
std::optional<Point> expected_place(const ParsedFrame& frame, const Detection& tag,
                                    const RecordedSetup& setup);

/// Such as "the mount of rear".
std::string subject_of(const Doubt& doubt);

}  // namespace tagd
