#include "service/dashboard/camera_tuner.h"

#include <utility>

#include "base/document/json_writer.h"

namespace tagd {

class CameraTuner::TunedCamera : public Camera {
 public:
  TunedCamera(CameraTuner& tuner, std::string name, CameraRequest request, const CameraOpener& open)
      : tuner_(tuner), name_(std::move(name)), request_(std::move(request)) {
    // With what the device last got, since only a change from that can hand a control back.
    overrides_ = tuner_.last_applied(name_);
    camera_ = open(overridden(request_, overrides_));
    if (take_news()) camera_->adjust(overridden(request_, overrides_));
    tell_dials();
  }

  Grab grab(std::chrono::milliseconds timeout) override {
    if (revision_ != tuner_.revision_ && take_news()) {
      camera_->adjust(overridden(request_, overrides_));
      tell_dials();
    }
    return camera_->grab(timeout);
  }

  [[nodiscard]] const CameraFacts& facts() const override { return camera_->facts(); }
  [[nodiscard]] std::chrono::milliseconds start_time() const override {
    return camera_->start_time();
  }

 private:
  /// Whether this camera's own overrides have changed.
  bool take_news() {
    const std::lock_guard lock(tuner_.mutex_);
    revision_ = tuner_.revision_;
    const CameraOverrides wanted = tuner_.wanted_[name_];
    return std::exchange(overrides_, wanted) != wanted;
  }

  void tell_dials() {
    const Dials dials = camera_->read_dials();
    const std::lock_guard lock(tuner_.mutex_);
    tuner_.dials_[name_] = dials;
    tuner_.applied_[name_] = overrides_;
  }

  CameraTuner& tuner_;
  std::string name_;
  CameraRequest request_;
  CameraOverrides overrides_;
  int revision_ = 0;
  std::unique_ptr<Camera> camera_;
};

CameraOpener CameraTuner::opener_for(const std::string& name, CameraOpener open) {
  return [this, name = as_utf8(name), open = std::move(open)](const CameraRequest& request) {
    return std::make_unique<TunedCamera>(*this, name, request, open);
  };
}

void CameraTuner::set(const Overrides& overrides) {
  const std::lock_guard lock(mutex_);
  wanted_ = overrides.cameras;
  ++revision_;
}

CameraOverrides CameraTuner::last_applied(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return applied_.contains(name) ? applied_[name] : wanted_[name];
}

Dials CameraTuner::dials_of(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = dials_.find(as_utf8(name));
  return found == dials_.end() ? Dials() : found->second;
}

}  // namespace tagd
