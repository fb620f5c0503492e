#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "pipeline/fusion.h"
#include "pipeline/output.h"

namespace tagd {

/// All outputs that the settings ask for. Any thread may publish and ask for the status, while one
/// does the rest.
class OutputSet {
 public:
  /// What robots send back goes to the hub.
  explicit OutputSet(PoseHub& poses);
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;
  ~OutputSet() { close(); }  // Their threads may be calling back.

  /// Keeps each output whose settings are the same. If it throws Error, nothing has changed.
  void apply(const Settings& settings);

  void publish(const Publication& publication) const;
  /// It holds until the next call, or until `Settings::is_recording` changes.
  void switch_recording(bool is_on);
  [[nodiscard]] bool has_recorder() const { return has_recorder_; }
  void note_cameras(const std::vector<CameraStatus>& cameras) const;
  void close();

  [[nodiscard]] std::vector<OutputStatus> status() const;

 private:
  struct Entry {
    std::string definition;
    std::shared_ptr<Output> output;
  };
  using Entries = std::shared_ptr<const std::vector<Entry>>;

  [[nodiscard]] Entries entries() const;

  void for_each(const auto& call) const {
    const Entries all = entries();
    for (const Entry& entry : *all) call(*entry.output);
  }

  const RobotInputs inputs_;
  bool has_recorder_ = false;
  bool is_recording_by_setting_ = true;
  mutable std::mutex mutex_;  ///< For the next two.
  bool is_recording_ = true;
  Entries entries_ = std::make_shared<const std::vector<Entry>>();  ///< Replaced, never changed.
};

}  // namespace tagd
