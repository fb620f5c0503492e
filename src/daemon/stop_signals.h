#pragma once

#include <stop_token>
#include <thread>

namespace tagd {

/// Turns SIGTERM and SIGINT into a stop request. At most one may exist. The signals stay harmless
/// after it, so that a second one cannot spoil an orderly end.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread watcher_;
};

}  // namespace tagd
