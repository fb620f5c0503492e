#pragma once

#include "calibrate/survey/survey_result.h"
#include "pipeline/settings.h"

namespace tagd {

/// Where a survey's files go.
class SurveyFolder {
 public:
  /// The settings must outlive it. Throws UsageError if the folder cannot be written, or if one of
  /// the files would replace an input: a file of the settings, or `odometry`.
  SurveyFolder(std::filesystem::path path, const Settings& settings,
               const std::filesystem::path& odometry);

  /// `jpegs` has a picture for each camera of the result. Throws Error.
  void write(const SurveyResult& result, std::span<const std::string> jpegs) const;

 private:
  [[nodiscard]] std::string settings_text(const SurveyResult& result) const;

  const std::filesystem::path path_;
  const Settings& settings_;
  std::map<std::string, std::string> calibration_names_;  ///< By camera.
};

}  // namespace tagd
