#include "service/setup/replies.h"

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/document/document_file.h"
#include "calibrate/board/board_artwork.h"
#include "draw/sheet_files.h"
#include "formats/layout/frc_fields.h"
#include "service/setup/survey_files.h"

namespace tagd {
namespace {

constexpr const char* kBackupKey = "tagd_backup";
constexpr const char* kBackupVersion = "1";

void add_lenses(JsonWriter& json, const Settings& running) {
  json.open('[');
  for (const CameraSettings& camera : running.cameras) {
    json.open('{').key("name").text(camera.name);
    if (camera.calibration) {
      const Lens& lens = camera.calibration->lens;
      json.key("lens").open('{');
      json.key("width").integer(lens.width).key("height").integer(lens.height);
      json.key("fx").with_decimals(lens.fx, 2).key("fy").with_decimals(lens.fy, 2).close('}');
    }
    json.close('}');
  }
  json.close(']');
}

void add_fields(JsonWriter& json) {
  json.open('[');
  for (const auto& [name, field] : frc_fields()) {
    json.open('{').key("name").text(name);
    json.key("family").text(family_name(*field.tags.front().family));
    json.key("tag_size_m").exact(*field.tags.front().size_m).close('}');
  }
  json.close(']');
}

}  // namespace

std::string settings_json(const EditableSettings& settings, const Settings& running) {
  JsonWriter json;
  json.open('{').key("settings").raw(settings.tree().dump());
  json.key("revision").text(settings.revision()).key("file").text(settings.text().file.string());
  json.key("changed_keys").list(settings.text().changed_keys);
  json.key("warnings").list(settings.text().warnings);
  if (const auto summary = settings.last_summary()) json.key("last_change").text(*summary);
  json.key("flags").open('[');
  for (const auto& [flag, value] : running.flags) json.text(flag);
  add_lenses(json.close(']').key("cameras"), running);
  add_fields(json.key("fields"));
  json.key("least_views").integer(kMinViews);
  json.key("can_calibrate").boolean(TAGD_CAN_CALIBRATE).key("can_survey").boolean(TAGD_CAN_SURVEY);
  return json.close('}').take();
}

std::string calibration_json(const LiveCalibration::State& state) {
  constexpr std::array kPhaseNames = {"idle", "collecting", "fitting", "ended"};
  const auto& [phase, camera, progress, lens, problem] = state;
  JsonWriter json;
  json.open('{').key("phase").text(kPhaseNames.at(static_cast<std::size_t>(phase)));
  json.key("camera").text(camera.name).key("views").integer(progress.views);
  json.key("share_done").with_decimals(progress.share_done, 2);
  json.key("coverage").list(progress.coverage).key("advice").text(progress.advice);
  json.key("problem").text(problem);
  if (lens) {
    json.key("result").open('{').key("summary").text(lens->summary);
    json.key("faults").list(lens->verdict.faults).key("warnings").list(lens->verdict.warnings);
    json.key("contents").text(lens->yaml).close('}');
  }
  return json.close('}').take();
}

std::string survey_json(const Lap::Progress& lap, const SurveyRun::State& run,
                        const EditableSettings& settings) {
  const SurveyPaths paths(settings.text().changes_folder);
  JsonWriter json;
  json.open('{').key("lap").open('{').key("is_recording").boolean(lap.is_recording);
  json.key("seconds").with_decimals(lap.seconds, 2);
  json.key("most_seconds").integer(Lap::kLongest.count());
  json.key("frames").integer(lap.frames).key("frames_with_tags").integer(lap.frames_with_tags);
  json.key("odometry_samples").integer(lap.odometry_samples);
  json.key("bytes").integer(lap_bytes_in(paths.lap));
  json.key("problem").text(lap.problem).close('}');
  if (run.is_running) {
    json.key("running_s").with_decimals(to_ms(monotonic_now() - run.start_time) / 1e3, 2);
  } else if (exists(paths.report)) {
    json.key("report").raw(parse_json_message(read_document(paths.out / "report.json")).dump());
    json.key("fits_settings").boolean(survey_fits(settings, paths));
  }
  return json.key("problem").text(run.problem).close('}').take();
}

std::string converted_calibration_json(std::string_view upload) {
  const auto [lens, warnings] = parse_calibration(upload);
  JsonWriter json;
  json.open('{').key("contents").text(to_yaml(lens)).key("warnings").list(warnings);
  return json.close('}').take();
}

std::string converted_layout_json(std::string_view upload) {
  const Layout layout = parse_layout(upload);
  JsonWriter json;
  json.open('{').key("contents").text(to_json(layout)).key("warnings").list(layout.warnings);
  return json.close('}').take();
}

HttpResponse backup_of(const EditableSettings& settings, const Overrides& overrides) {
  Tree tree = settings.portable_tree();
  tree.erase("token_file");
  for (Tree& camera : tree["cameras"]) {
    const std::string name = text_at(camera, camera.contains("name") ? "name" : "source");
    if (!overrides.cameras.contains(name)) continue;
    for (const auto& [key, value] : overrides.cameras.at(name)) camera[key] = value;
  }
  HttpResponse response =
      json_response(Tree{{kBackupKey, kBackupVersion}, {"settings", tree}}.dump(2));
  response.headers["Content-Disposition"] = "attachment; filename=tagd-backup.json";
  return response;
}

Tree settings_in_backup(std::string_view backup) try {
  const Tree tree = parse_tree(backup);
  if (!tree.contains(kBackupKey)) throw InputError("it lacks the key " + std::string(kBackupKey));
  if (text_at(tree, kBackupKey) != kBackupVersion) throw InputError("it is from a newer tagd");
  if (!value_at(tree, "settings").contains("cameras")) throw InputError("it lists no cameras");
  return as_settings(tree["settings"]);
} catch (const InputError& error) {
  throw InputError(std::string("this is not a backup that tagd can restore: ") + error.what());
}

HttpResponse board_to_print(bool is_on_letter) {
  const Artwork artwork = board_artwork({}, "The board that tagd's set-up page looks for");
  const std::array sheets = {lay_out(artwork, is_on_letter ? kLetter : kA4)};
  return {.content_type = "application/pdf",
          .body = to_pdf(sheets),
          .headers = {{"Content-Disposition", "attachment; filename=board.pdf"}}};
}

/// It brings its own style and pictures, and gets no more than that.
HttpResponse survey_report(const SurveyPaths& paths) {
  if (!exists(paths.report)) return refusal(404, "there is no report; run the survey");
  return {.content_type = "text/html; charset=utf-8",
          .body = read_document(paths.report),
          .headers = {{"Content-Security-Policy",
                       "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox; "
                       "frame-ancestors 'none'"}}};
}

}  // namespace tagd
