#pragma once

#include <span>

#include "service/review/glance.h"
#include "service/review/parsed_frame.h"

// Why a frame's pose came out as it did, in sentences. A result holds only the verdicts, so the
// evidence is worked out again from it and from the recorded settings.

namespace tagd {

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

/// Such as "the mount of rear".
std::string subject_of(const Doubt& doubt);

}  // namespace tagd
