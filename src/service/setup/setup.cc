#include "service/setup/setup.h"

#include <pthread.h>

#include <algorithm>

#include "outputs/recording/recording_folder.h"
#include "service/http/page_files.h"
#include "service/http/query.h"
#include "service/setup/replies.h"
#include "service/setup/survey_files.h"

namespace tagd {
namespace {

using Request = const HttpRequest&;

constexpr PageFile kSetupFiles[] = {
#include <setup_files.inc>
};

HttpResponse or_refusal(const std::function<HttpResponse()>& work) try {
  return work();
} catch (const SavingError& error) {
  return refusal(507, error.what());
} catch (const Error& error) {
  return refusal(400, error.what());
} catch (const std::future_error&) {
  return refusal(503, "tagd is stopping");
} catch (const std::exception& error) {
  return refusal(500, error.what());
}

/// For what only reads, and so need not wait for a camera or a change.
HttpHandler from_disk(std::function<HttpResponse(Request)> work) {
  return [work = std::move(work)](Request request) {
    return DiskWork([work, request] { return or_refusal([&] { return work(request); }); });
  };
}

/// Only a board's proportions matter.
Board board_in(Request request) {
  const auto given = [&](const char* key, const char* usual) {
    const std::string text = query_text(request, key);
    return RawValue(Origin::kImplied, key, text.empty() ? usual : text);
  };
  Board board;
  if (query_text(request, "board").empty()) return board;
  board.kind = static_cast<BoardKind>(given("board", "").one_of({"charuco", "chessboard"}));
  board.columns = static_cast<int>(given("columns", "").integer(0, 1000));
  board.rows = static_cast<int>(given("rows", "").integer(0, 1000));
  board.marker_m = board.pitch_m * given("marker_share", "0.75").number(0, 1);
  board.dictionary = given("dictionary", "4x4_1000").text();
  board.is_legacy = given("legacy_pattern", "false").boolean();
  check_board(board);
  return board;
}

/// The patch that takes back what the dashboard has set for the cameras.
std::string undoing_of_cameras(Overrides overrides) {
  overrides.sections.clear();
  for (auto& [camera, keys] : overrides.cameras) {
    for (auto& [key, value] : keys) value = "null";
  }
  return to_json(overrides);
}

}  // namespace

Setup::Setup(SetupTools tools, OverrideStore& overrides)
    : tools_(std::move(tools)), overrides_(overrides), thread_([this] {
        pthread_setname_np(pthread_self(), "setup");
        while (auto request = requests_.pop()) (*request)();
      }) {}

Setup::~Setup() {
  requests_.close();
  while (requests_.try_pop()) {
  }
  changes_.close();
  changes_.try_pop();  // Which ends the wait for it.
}

void Setup::apply(const Settings& settings) {
  running_.replace(std::make_shared<Settings>(settings));
  calibration_.apply(settings);
}

void Setup::hand_over(const Adopt& adopt) {
  if (auto change = changes_.try_pop()) (*change)(adopt);
}

void Setup::put_into_force(Settings settings) {
  std::packaged_task<void(const Adopt&)> change(
      [settings = tools_.plug_in(std::move(settings))](const Adopt& adopt) { adopt(settings); });
  std::future<void> outcome = change.get_future();
  changes_.try_push(std::move(change));
  outcome.get();
}

HttpHandler Setup::in_turn(Work work) {
  return [this, work = std::move(work)](Request request) -> HttpAnswer {
    std::packaged_task<HttpResponse()> task(
        [work, request] { return or_refusal([&] { return work(request); }); });
    std::future<HttpResponse> response = task.get_future();
    if (!requests_.try_push(std::move(task))) return refusal(503, "too many requests are waiting");
    return response;
  };
}

HttpHandler Setup::action(std::function<void(Request)> work) {
  return in_turn([work = std::move(work)](Request request) {
    work(request);
    return json_response("{}");
  });
}

std::vector<Route> Setup::routes() {
  std::vector<Route> all = page_routes(kSetupFiles, "/setup/");
  all.push_back({"GET", "/setup", [](Request) {
                   return HttpResponse{.status = 301, .headers = {{"Location", "setup/"}}};
                 }});
  for (std::vector<Route> part : {settings_routes(), camera_routes(), survey_routes()}) {
    for (Route& route : part) route.path.insert(0, "/api/setup/");
    std::ranges::move(part, std::back_inserter(all));
  }
  return all;
}

std::vector<Route> Setup::settings_routes() {
  using Edit = const EditableSettings&;
  using Notes = std::vector<std::string>;
  const Adopt force = std::bind_front(&Setup::put_into_force, this);
  const auto change = [this](const std::function<Notes(Request, Edit)>& make) {
    return in_turn([this, make](Request request) {
      const EditableSettings settings(*running());
      if (query_text(request, "revision") != settings.revision()) {
        return refusal(409,
                       "the settings have just been changed elsewhere, perhaps in another browser; "
                       "look at them, and try again");
      }
      return json_response(
          JsonWriter().open('{').key("notes").list(make(request, settings)).close('}').take());
    });
  };
  const auto replace = [force](Request request, Edit settings) {
    return settings.replace(as_settings(parse_tree(request.body)), query_text(request, "summary"),
                            force);
  };
  const auto restore = [this, force](Request request, Edit settings) {
    Notes notes = settings.replace(settings_in_backup(request.body), "Restore a backup", force);
    const Overrides overrides = overrides_.file().overrides;
    if (!overrides.cameras.empty()) overrides_.submit(undoing_of_cameras(overrides));
    return notes;
  };
  const auto reset = [force](Request, Edit settings) {
    return settings.replace(settings.in_file(), "Go back to the settings file", force);
  };
  const auto undo = [force](Request, Edit settings) {
    settings.undo(force);
    return Notes();
  };
  const auto apply_survey = [this, force](Request request, Edit settings) {
    const bool keeps_layout = query_text(request, "layout") == "keep";
    return settings.replace(with_survey(settings, survey_paths(), keeps_layout), "Apply the survey",
                            force);
  };
  const auto show = [this](Request) {
    return json_response(settings_json(EditableSettings(*running()), *running()));
  };
  const auto back_up = [this](Request) {
    return backup_of(EditableSettings(*running()), overrides_.file().overrides);
  };
  const auto convert = [this](std::string (*converted)(std::string_view)) {
    return in_turn([converted](Request request) { return json_response(converted(request.body)); });
  };
  return {{"GET", "settings", from_disk(show)},
          {"PUT", "settings", change(replace)},
          {"DELETE", "settings", change(reset)},
          {"POST", "undo", change(undo)},
          {"GET", "backup", from_disk(back_up)},
          {"PUT", "backup", change(restore)},
          {"POST", "survey/apply", change(apply_survey)},
          {"PUT", "convert/calibration", convert(converted_calibration_json)},
          {"PUT", "convert/layout", convert(converted_layout_json)}};
}

std::vector<Route> Setup::camera_routes() {
  const auto list = [this](Request) {
    return json_response(found_cameras_json(tools_, *running()));
  };
  const auto picture = [this](Request request) {
    return HttpResponse{.content_type = "image/jpeg",
                        .body = picture_from(query_text(request, "source"), tools_, *running())};
  };
  const auto board = [](Request request) {
    return board_to_print(query_text(request, "paper") == "letter");
  };
  const auto watch = [this](Request) {
    return json_response(calibration_json(calibration_.watch()));
  };
  const auto errors = [this](Request) {
    const std::optional<JudgedLens> lens = calibration_.watch().lens;
    return lens ? HttpResponse{.content_type = "image/png", .body = lens->png}
                : refusal(404, "no calibration has ended with a fit");
  };
  return {{"GET", "cameras", in_turn(list)},
          {"POST", "cameras/picture", in_turn(picture)},
          {"GET", "board", from_disk(board)},
          {"GET", "calibration", watch},
          {"GET", "calibration/errors", errors},
          {"POST", "calibration", action([this](Request request) { start_calibration(request); })},
          {"POST", "calibration/finish", action([this](Request) { calibration_.finish(); })},
          {"DELETE", "calibration", action([this](Request) { calibration_.cancel(); })}};
}

std::vector<Route> Setup::survey_routes() {
  const auto show = [this](Request) {
    return json_response(
        survey_json(lap_.progress(), survey_.state(), EditableSettings(*running())));
  };
  return {{"GET", "survey", from_disk(show)},
          {"GET", "survey/report",
           from_disk([this](Request) { return survey_report(survey_paths()); })},
          {"POST", "lap", action([this](Request) { start_lap(); })},
          {"POST", "lap/finish", action([this](Request) { lap_.stop(); })},
          {"POST", "survey", action([this](Request) { start_survey(); })},
          {"DELETE", "survey", action([this](Request) { survey_.cancel(); })}};
}

SurveyPaths Setup::survey_paths() const {
  return SurveyPaths(EditableSettings(*running()).text().changes_folder);
}

void Setup::start_calibration(Request request) {
  const std::shared_ptr<const Settings> settings = running();
  const auto camera = std::ranges::find_if(settings->cameras, [&](const CameraSettings& any) {
    return as_utf8(any.name) == query_text(request, "camera");
  });
  if (camera == settings->cameras.end()) throw InputError("there is no such camera");
  const std::string model = query_text(request, "model");
  const std::size_t index = RawValue(Origin::kImplied, "model", model.empty() ? "standard" : model)
                                .one_of({"standard", "rational", "fisheye"});
  calibration_.start(*camera, board_in(request), static_cast<FitModel>(index));
}

void Setup::start_lap() {
  if (lap_.progress().is_recording) throw InputError("a lap is being recorded already");
  if (survey_.state().is_running) throw InputError("a survey is running; cancel it first");
  if (running()->cameras.empty()) throw InputError("there is no camera to record");
  const SurveyPaths paths = survey_paths();
  survey_.cancel();
  remove_all(paths.folder);
  lap_.start(*running(), paths.lap);
}

void Setup::start_survey() {
  if (survey_.state().is_running) throw InputError("a survey is running already");
  lap_.stop();
  const SurveyPaths paths = survey_paths();
  if (recordings_in(paths.lap).empty()) throw InputError("there is no lap; record one first");
  prepare_survey(EditableSettings(*running()), paths);
  survey_.start(tools_.program, paths);
}

}  // namespace tagd
