#include "service/settings/all_rows.h"

#include <array>

#include "pipeline/output.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

std::string code(std::string_view text) { return '`' + std::string(text) + '`'; }

std::string table_line(const SettingRow& row) {
  constexpr std::array kRestarts = {"nothing", "the camera", "the robot's pose", "the output",
                                    "the HTTP server"};
  std::string values = row.range;
  if (!row.override_range.empty()) {
    values += row.override_range == row.range ? ", also from the dashboard"
                                              : "; from the dashboard, " + row.override_range;
  }
  const std::string usual =
      !row.usual.empty() ? code(row.usual) : std::string(row.unset.empty() ? "none" : row.unset);
  return "| " + code(row.key) + " | " +
         (row.flag.empty() ? "" : code("--" + std::string(row.flag))) + " | " +
         std::string(row.help) + " | " + values + " | " + usual + " | " +
         kRestarts.at(static_cast<std::size_t>(row.restart)) + " |\n";
}

std::string table(const std::string& title, const Rows& rows) {
  if (rows.empty()) return {};
  std::string text = "### " + title +
                     "\n\n| Key | Flag | Meaning | Values | Default | A change restarts "
                     "|\n|---|---|---|---|---|---|\n";
  for (const SettingRow* row : rows) text += table_line(*row);
  return text + '\n';
}

}  // namespace

Rows camera_rows() {
  Rows rows = kCamera.rows;
  for (const SourceKind& kind : source_kinds()) rows = joined({rows, kind.rows});
  return joined({rows, kLiveCamera.rows, kReplay.rows});
}

Rows daemon_rows() {
  Rows rows;
  for (const OutputKind& kind : output_kinds()) rows = joined({rows, kind.rows});
  return joined({rows, kService.rows});
}

Rows all_rows() { return joined({camera_rows(), kDetector.rows, kPoses.rows, daemon_rows()}); }

std::string describe(const SettingRow& row) {
  std::string text(row.help);
  if (row.is_switch) return text;
  text += " It takes " + row.range + '.';
  const std::string_view usual = row.usual.empty() ? row.unset : row.usual;
  return usual.empty() ? text : text.append(" Default: ").append(usual) + '.';
}

std::string settings_tables() {
  std::string text = table("For every camera", kCamera.rows);
  for (const SourceKind& kind : source_kinds())
    text += table("For " + std::string(kind.description), kind.rows);
  text += table("For any live camera", kLiveCamera.rows);
  text += table("For a file or the simulator", kReplay.rows);
  std::map<std::string_view, Rows> sections;
  for (const SettingRow* row : joined({kDetector.rows, kPoses.rows, daemon_rows()}))
    sections[row->section].push_back(row);
  for (const auto& [section, rows] : sections) {
    text += table(section.empty() ? "At the top of the file" : "Under " + code(section), rows);
  }
  text.pop_back();
  return text;
}

}  // namespace tagd
