#pragma once

#include "base/document/json_writer.h"
#include "service/review/reasons.h"
#include "service/review/window.h"

namespace tagd {

/// Which frame to show.
struct FrameChoice {
  std::int64_t position_us = 0;
  std::string camera = {};  ///< Any other stands in if it has no frame near there.
  int step = 0;             ///< 1 and -1 take the frame after or before that one, of any camera.
  bool steps_by_picture = false;  ///< Then they take that camera's next or last picture.
};

/// One frame, and what the other cameras saw at its time.
class Moment {
 public:
  /// How old a frame, a picture or a pose may be, and still be shown.
  static constexpr std::int64_t kMaxAgeUs = 1'200'000;

  /// `cameras` are those to look for. Throws InputError.
  Moment(const Timeline& timeline, OpenFiles& files, const FrameChoice& choice,
         const std::vector<std::string>& cameras);
  Moment(const Moment&) = delete;
  Moment& operator=(const Moment&) = delete;

  [[nodiscard]] std::int64_t position_us() const { return frame_->position_us; }

  /// Adds its keys to an object.
  void write(JsonWriter& json, const RecordedSetup& setup) const;

 private:
  const PlacedResult* stepped(const FrameChoice& choice);
  void look_back(const std::vector<std::string>& cameras);
  [[nodiscard]] const PlacedResult* nearest(std::int64_t position_us, const auto& is_wanted) const;
  [[nodiscard]] const PlacedResult* latest_of(const std::string& camera) const;
  [[nodiscard]] const PlacedResult* picture_of(const std::string& camera) const;
  [[nodiscard]] const PlacedResult* pose_before() const;
  void write_view(JsonWriter& json, const ParsedFrame& view, const RecordedSetup& setup) const;

  Window window_;
  const PlacedResult* frame_ = nullptr;
};

/// A picture that a moment has named, as a JPEG. Throws InputError.
std::string picture_at(const Segment& segment, OpenFiles& files, std::int64_t offset,
                       const std::string& camera);

}  // namespace tagd
