#pragma once

#include <map>
#include <set>
#include <string>

#include "outputs/networktables/nt_session.h"
#include "pipeline/robot_inputs.h"

namespace tagd {

/// Passes on to the log all that the robot says over one connection: tagd's own inputs, which
/// docs/guides/networktables.md describes, and WPILib's state of the match.
class RobotFeed {
 public:
  static constexpr std::size_t kMaxLayoutTags = 1024;

  /// The session's clock must have settled. It and the log must outlive the feed, and the session
  /// must take no message after it.
  RobotFeed(NtSession& session, const std::string& table, RobotInputLog& inputs);
  RobotFeed(const RobotFeed&) = delete;
  RobotFeed& operator=(const RobotFeed&) = delete;
  ~RobotFeed() { inputs_.set_contact(std::nullopt); }

  /// It goes on following those that it was given before, and warns once of any other mount.
  void follow_mounts(const std::vector<std::string>& cameras);

  /// Call it after each message.
  void note_contact();

  /// Call it at each tick. What the robot had said over an earlier connection lapses unless it
  /// says so again within a second.
  void tick();

 private:
  struct Mode {
    bool is_enabled;
    bool is_autonomous;
    bool is_on_field;
  };

  using Take = void (RobotFeed::*)(const NtUpdate&);

  static Mode mode_of(const NtUpdate& update);

  void subscribe(const std::string& topic, Take take);
  void subscribe_to_match(const std::string& table, const std::string& control_word);
  void warn_of_stray_mounts(const std::vector<std::string>& cameras);
  void take_heading(const NtUpdate& update);
  void take_odometry(const NtUpdate& update);
  void take_excluded_tags(const NtUpdate& update);
  void take_recording(const NtUpdate& update);
  void take_layout(const NtUpdate& update);
  void take_mount(const std::string& camera, const NtUpdate& update);
  void take_mode(const NtUpdate& update);

  NtSession& session_;
  const std::string folder_;
  RobotInputLog& inputs_;
  int ticks_until_lapse_;

  std::optional<HeadingSample> heading_;
  bool has_excluded_tags_ = false;
  std::string layout_text_;
  std::map<std::string, bool> has_mount_;  ///< By camera.
  std::set<std::string> stray_mounts_;     ///< The topics that have been warned of.
  std::optional<Mode> mode_;
  Match match_;
};

}  // namespace tagd
