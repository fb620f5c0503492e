#pragma once

#include <array>
#include <map>

#include "base/document/json_writer.h"
#include "service/review/glance.h"
#include "service/review/timeline_reader.h"

namespace tagd {

/// A change of pose that no robot could have driven.
struct Jump {
  /// A pose is compared only with one that is at most this much older.
  static constexpr std::int64_t kMaxGapUs = 1'000'000;

  double shift_m;
  double turn_deg;

  static std::optional<Jump> between(const FloorPose& from, const FloorPose& to,
                                     std::int64_t gap_us);

  /// Such as "0.84 m", or "0.84 m and 31 degrees".
  [[nodiscard]] std::string size_text() const;
};

enum class MarkKind : std::uint8_t { kJump, kDropped, kAmbiguous, kDoubt, kOutage };

/// Something worth a look. What repeats with less than half a second between is one mark.
struct Mark {
  std::int64_t start_us;
  std::int64_t end_us;
  std::int64_t position_us;  ///< Of the frame that shows it best,
  std::string camera;        ///< and that frame's camera, unless any will do.
  std::string text;
  double size_m = 0;  ///< Of a jump.
  int count = 1;
};

/// Finds the marks in frames that come in the order of the recording.
class Marks {
 public:
  static constexpr std::size_t kMaxOfAKind = 10'000;

  /// Of each kind, in one answer. The largest and the longest go first.
  static constexpr std::size_t kMaxShown = 200;

  void add(const TimedResult& frame, const Glance& glance);

  /// For what could not be read after the latest frame.
  void add_loss(const std::string& cause);

  /// Marks the cameras and the poses that have stopped for good.
  void reach_end();

  [[nodiscard]] bool is_full() const;

  /// Adds the keys `marks`, with those in that span, and `mark_counts`.
  void write(JsonWriter& json, std::int64_t from_us, std::int64_t to_us) const;

 private:
  static constexpr std::size_t kKinds = 5;

  struct Camera {
    std::int64_t last_us;
    std::int64_t interval_us;  ///< The usual one.
    std::int64_t last_frame;
  };

  struct LastPose {
    FloorPose pose;
    std::int64_t position_us;
  };

  void look_for_outage(const TimedResult& frame, const Glance& glance);
  void look_at_pose(const TimedResult& frame, const Glance& glance);
  void note_lack_of_pose();
  void note_gap(const std::string& subject, std::int64_t since_us, const std::string& words);
  void note(MarkKind kind, const std::string& subject, Mark mark);

  std::array<std::vector<Mark>, kKinds> marks_;
  std::map<std::pair<MarkKind, std::string>, std::size_t> latest_;  ///< Its index, by subject.
  std::int64_t now_us_ = 0;

  // Since the latest break.
  std::int64_t start_us_ = 0;
  std::map<std::string, Camera> cameras_;
  std::map<std::string, LastPose> poses_;  ///< By camera, or under no name for the robot's.
  std::string doubts_json_;
  std::vector<Doubt> doubts_;
};

}  // namespace tagd
