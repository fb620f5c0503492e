#include "base/document/json_writer.h"
#include "base/text.h"
#include "calibrate/survey/report/figures.h"
#include "calibrate/survey/report/report.h"

namespace tagd {
namespace {

constexpr const char* kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tagd survey</title>
<link rel="icon" href="data:,">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.5rem }
figure { margin: 1rem 0 }
figcaption { color: #556070; font-size: .9rem }
svg { display: block; width: 100%; background: #f4f6f9; border-radius: 6px }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #dde2e9 }
th:first-child, td:first-child { text-align: left }
line { stroke-width: 2; stroke-linecap: round }
.outline { stroke: #9aa5b4 }
.path { fill: #7fb89a }
.before { stroke: #a5adb9; fill: #a5adb9 }
.after { stroke: #1765c1; fill: #1765c1 }
.moved { stroke: #d3302f; fill: #d3302f }
.spread { stroke: #1765c1; fill: #1765c133 }
.backdrop { opacity: .4 }
.label { font-size: 13px; text-anchor: middle; dominant-baseline: central }
</style>
<h1>Survey</h1>
)";

std::string element(const std::string& name, std::string_view text) {
  return '<' + name + '>' + xml_text(as_utf8(text)) + "</" + name + ">\n";
}

/// The first row is the header.
std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<div class='table'><table>";
  for (const std::vector<std::string>& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) html += element(&row == rows.data() ? "th" : "td", cell);
  }
  return html + "</table></div>\n";
}

std::string sentences(const char* title, const std::vector<std::string>& all) {
  if (all.empty()) return {};
  std::string html = element("h2", title) + "<ul>";
  for (const std::string& sentence : all) html += element("li", sentence);
  return html + "</ul>\n";
}

std::string summary(const SurveyResult& result) {
  std::string text = "The corners of " + std::to_string(result.places_m.size()) +
                     " frames fit to " + with_decimals(result.error_px, 3) + " pixels. ";
  if (result.held_out_error_px) {
    text += "Frames that were held out of the fit give " +
            with_decimals(*result.held_out_error_px, 3) + " pixels. ";
  }
  if (result.odometry_scale)
    text += "The odometry reports " + with_decimals(100 * *result.odometry_scale, 1) +
            "% of the true distance.";
  return element("p", text);
}

std::string mounts(const SurveyResult& result) {
  std::vector<std::vector<std::string>> rows = {{"Camera", "", "x, mm", "y, mm", "z, mm", "Roll, °",
                                                 "Pitch, °", "Yaw, °", "Time offset, ms"}};
  const auto add_row = [&](const std::string& name, const char* kind, const MountNumbers& numbers,
                           const std::string& time) {
    std::vector<std::string>& row = rows.emplace_back(std::vector<std::string>{name, kind});
    for (std::size_t i = 0; i < numbers.size(); ++i)
      row.push_back(i < 3 ? with_decimals(1e3 * numbers.at(i), 1)
                          : with_decimals(numbers.at(i), 2));
    row.push_back(time);
  };
  for (const SurveyedCamera& camera : result.cameras) {
    add_row(camera.name, "typed", camera.mount->typed, "");
    add_row("", "surveyed", camera.mount->found, with_decimals(camera.mount->time_offset_ms, 1));
    add_row("", "sigma", camera.mount->sigmas,
            with_decimals(camera.mount->time_offset_sigma_ms, 1));
  }
  return element("h2", "The robot") + robot_figure(result) + table(rows);
}

std::string lenses(const SurveyResult& result, std::span<const std::string> jpegs) {
  std::vector<std::vector<std::string>> rows = {
      {"Camera", "Focal length, px", "Change, %", "Centre's shift in x, px", "In y, px"}};
  std::string figures;
  for (std::size_t i = 0; i < result.cameras.size(); ++i) {
    const SurveyedCamera& camera = result.cameras[i];
    const Lens& typed = camera.typed_lens;
    rows.push_back({camera.name, with_decimals(camera.lens.fx, 1),
                    with_decimals(100 * (camera.lens.fx / typed.fx - 1), 2),
                    with_decimals(camera.lens.cx - typed.cx, 1),
                    with_decimals(camera.lens.cy - typed.cy, 1)});
    if (!camera.errors.empty()) figures += errors_figure(camera, jpegs[i]);
  }
  return element("h2", "The lenses") + table(rows) +
         element(
             "p",
             "These are the errors that remain in each part of the picture. Red lines that form a "
             "pattern mean that the calibration's distortion is wrong, which a survey does not "
             "correct.") +
         figures;
}

std::string tags(const SurveyResult& result) {
  std::vector<std::vector<std::string>> rows = {
      {"Tag", "x, m", "y, m", "z, m", "Shift, mm", "Sigma, mm", "Views", ""}};
  for (const SurveyedTag& tag : result.tags) {
    const auto [x_m, y_m, z_m] = tag.place.pose.translation_m;
    rows.push_back({std::to_string(tag.place.id), with_decimals(x_m, 3), with_decimals(y_m, 3),
                    with_decimals(z_m, 3), tag.typed ? with_decimals(1e3 * tag.shift_m, 1) : "",
                    with_decimals(1e3 * tag.sigma_m, 1), std::to_string(tag.views),
                    tag.has_moved     ? "moved"
                    : tag.place.sigma ? ""
                                      : "as typed"});
  }
  return element("h2", "Each tag") + table(rows);
}

}  // namespace

std::string report_html(const SurveyResult& result, std::span<const std::string> jpegs) {
  return kHead + summary(result) + sentences("Warnings", result.warnings) +
         sentences("What the frames could not tell", result.unobservable) +
         element("h2", "The tags") + field_figure(result) +
         (result.cameras.front().mount ? mounts(result) : "") + lenses(result, jpegs) +
         tags(result) + "</html>\n";
}

}  // namespace tagd
