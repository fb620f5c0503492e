#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "pipeline/source.h"
#include "service/settings/overrides.h"

namespace tagd {

/// Gives cameras their overrides between two frames, so that none has to be reopened. Any thread
/// may call any member.
class CameraTuner {
 public:
  /// Its cameras follow the overrides for this name. The tuner must outlive them.
  CameraOpener opener_for(const std::string& name, CameraOpener open);

  void set(const Overrides& overrides);

  /// As they were when the camera was last open.
  [[nodiscard]] Dials dials_of(const std::string& name) const;

 private:
  class TunedCamera;

  CameraOverrides last_applied(const std::string& name);

  mutable std::mutex mutex_;
  std::map<std::string, CameraOverrides> wanted_;
  std::map<std::string, CameraOverrides> applied_;
  std::map<std::string, Dials> dials_;
  std::atomic<int> revision_ = 0;  ///< Of `wanted_`, so that a grab need not lock.
};

}  // namespace tagd
