#pragma once

#include <map>
#include <optional>
#include <string>

#include "tagd/calibration.h"

namespace tagd {

/// The latest CameraInfo of each camera of a bag.
class RecordedLenses {
 public:
  // A message beyond either is passed over.
  static constexpr std::size_t kMaxTopics = 256;
  static constexpr std::size_t kMaxMessageBytes = 4096;

  void add(const std::string& topic, std::string_view message);

  [[nodiscard]] bool describes(const std::string& image_topic) const;

  /// Nothing if no message describes it. Throws InputError, with the topic, for one that is no
  /// calibration, as a driver that was given none sends.
  std::optional<Calibration> of(const std::string& image_topic);

 private:
  std::map<std::string, std::string> messages_;
  std::map<std::string, Calibration> parsed_;  ///< By text, since parsing takes a millisecond.
};

}  // namespace tagd
