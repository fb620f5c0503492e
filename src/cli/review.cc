#include "service/review/review.h"

#include "base/http/http_server.h"
#include "base/log.h"
#include "base/signals.h"
#include "cli/command.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "service/dashboard/page.h"
#include "service/http/routes.h"
#include "service/review/review_routes.h"
#include "service/settings/load_settings.h"

namespace tagd {
namespace {

struct ReviewTable : SettingTable {
  Setting<std::filesystem::path> config =
      flag("config", a_path("a YAML file"), kUnset,
           "Settings to replay the pictures with. Their path is shown beside the recorded one.");
  Setting<std::optional<HostPort>> listen = flag(
      "listen", ValueType<std::optional<HostPort>>{"ADDRESS:PORT", a_listen_address().parse},
      otherwise("127.0.0.1:5800, or a free port if that is taken"), "Where the page is served.");
  Setting<std::vector<std::string>> allowed_hosts =
      flag("allowed_hosts", some_host_names(), kUnset,
           "Further names of this machine that a browser may use.");
};

const ReviewTable kReview;

Rows replay_rows() { return joined({kDetector.rows, kPoses.rows}); }

std::unique_ptr<Comparison> comparison_for(const Arguments& arguments, const SettingValues& flags) {
  if (!flags.has(kReview.config)) {
    arguments.refuse(replay_rows(), "changes the settings of --config; give that too");
    return nullptr;
  }
  Settings settings =
      load_replay_settings(flags[kReview.config], arguments.flags, arguments.operands);
  for (const std::string& warning : settings.warnings) log_warning(warning);
  return std::make_unique<Comparison>(std::move(settings));
}

std::vector<Route> all_routes(ReviewRoutes& review) {
  const auto to_the_page = [](const HttpRequest&) {
    return HttpResponse{.status = 302, .headers = {{"Location", "review/"}}};
  };
  std::vector<Route> routes = page_routes();  // The page shares the dashboard's modules and style.
  std::erase_if(routes, [](const Route& route) { return route.path.ends_with(".html"); });
  std::ranges::find(routes, "/", &Route::path)->answer = to_the_page;
  std::ranges::move(review.routes(), std::back_inserter(routes));
  return routes;
}

int review(const Arguments& arguments) {
  const SettingValues flags = arguments.values_of(kReview.rows);
  if (arguments.operands.empty()) throw UsageError("no input; name a recording or a folder");
  HostPort address = *SettingValues()[kService.listen];
  if (flags.has(kReview.listen)) {
    if (!flags[kReview.listen]) throw UsageError("--listen: the page needs an address");
    address = *flags[kReview.listen];
  }
  const std::vector<std::filesystem::path> inputs(arguments.operands.begin(),
                                                  arguments.operands.end());
  auto opened = std::make_unique<Review>(inputs, comparison_for(arguments, flags));
  for (const std::string& problem : opened->problems()) log_warning(problem);
  ReviewRoutes review_routes(std::move(opened));

  const HttpHandler handler = std::bind_front(dispatch, all_routes(review_routes),
                                              Access(address, "", flags[kReview.allowed_hosts]));
  catch_signals();
  std::optional<HttpServer> server;
  try {
    server.emplace(address, handler);
  } catch (const Error&) {
    if (flags.has(kReview.listen)) throw;
    server.emplace(HostPort{address.host, 0}, handler);  // The daemon has that port, most likely.
  }
  log_info("the review is at " + directions_to(server->address()) + "; Ctrl-C ends it");
  while (!is_stop_asked()) pause_for(std::chrono::milliseconds(100));
  return kExitSuccess;
}

}  // namespace

Command review_command() {
  return {.name = "review",
          .operands = " RECORDING...",
          .summary = "Look through recordings in a browser.",
          .details =
              "It serves a page with every camera, the robot's path, plots, and marks where the "
              "pose jumped or a tag was dropped. A folder stands for its recordings. The flags "
              "of the detector and of poses change the settings of --config.",
          .rows = joined({kReview.rows, replay_rows(), {&kService.log_level}}),
          .run = review};
}

}  // namespace tagd
