#pragma once

#include "base/http/http_message.h"
#include "service/settings/overrides.h"
#include "service/setup/editable_settings.h"
#include "service/setup/lap.h"
#include "service/setup/live_calibration.h"
#include "service/setup/survey_run.h"

// What the set-up page is told. page/types.js describes the JSON. Each throws Error.

namespace tagd {

std::string settings_json(const EditableSettings& settings, const Settings& running);
std::string calibration_json(const LiveCalibration::State& state);
std::string survey_json(const Lap::Progress& lap, const SurveyRun::State& run,
                        const EditableSettings& settings);

/// An upload in any format that tagd reads, as the contents of a file for the settings to carry.
std::string converted_calibration_json(std::string_view upload);
std::string converted_layout_json(std::string_view upload);

/// One file with all settings, the files that they name, and the cameras' overrides.
HttpResponse backup_of(const EditableSettings& settings, const Overrides& overrides);
Tree settings_in_backup(std::string_view backup);

/// The board that a calibration looks for unless it is told otherwise, as a PDF.
HttpResponse board_to_print(bool is_on_letter);

HttpResponse survey_report(const SurveyPaths& paths);

}  // namespace tagd
