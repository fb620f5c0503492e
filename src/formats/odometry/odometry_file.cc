#include "formats/odometry/odometry_file.h"

#include <algorithm>
#include <array>

namespace tagd {
namespace {

using Row = OdometryRows::Row;

void sort_by_time(std::vector<Row>& rows) {
  const std::size_t count = rows.size();
  if (count < 2) throw InputError("it has fewer than two poses");
  std::ranges::stable_sort(rows, {}, &Row::time);
  const auto is_repeat = [](const Row& one, const Row& other) { return one.time == other.time; };
  rows.erase(std::unique(rows.begin(), rows.end(), is_repeat), rows.end());
  if (rows.size() < 2 || rows.size() < count / 4) {
    throw InputError(
        "most of its rows have the same time as another; a spreadsheet may have "
        "rounded the times, as in 1.00E+11, so save them with all their digits");
  }
}

/// Robots report 2 to 2000 times a second, which only one unit of time can make true.
double plausible_tick_s(OdometryRows& table) {
  std::vector<double> periods;
  for (std::size_t i = 1; i < table.rows.size(); ++i)
    periods.push_back(table.rows[i].time - table.rows[i - 1].time);
  std::ranges::sort(periods);
  const double period = periods[periods.size() / 2];

  constexpr auto kUnits = std::to_array<std::pair<double, const char*>>(
      {{1, "seconds"}, {1e-3, "milliseconds"}, {1e-6, "microseconds"}, {1e-9, "nanoseconds"}});
  for (const auto& [tick_s, name] : kUnits) {
    if (period * tick_s < 0.0005 || period * tick_s >= 0.5) continue;
    if (table.tick_s != 0 && table.tick_s != tick_s) {
      table.warnings.push_back(std::string("its times are in other units than it says, and are "
                                           "taken to be ") +
                               name);
    }
    return tick_s;
  }
  throw InputError("its times do not advance 2 to 2000 times a second, in any usual unit");
}

OdometryFile finished(OdometryRows table) {
  constexpr double kMaxTimeNs = 4e18;
  sort_by_time(table.rows);
  const double tick_ns = 1e9 * plausible_tick_s(table);
  OdometryFile file = {.samples = {}, .warnings = std::move(table.warnings)};
  for (const auto& [time, x_m, y_m, yaw_rad] : table.rows) {
    if (std::abs(time * tick_ns) > kMaxTimeNs) throw InputError("it has an impossible time");
    file.samples.push_back(
        checked({std::chrono::nanoseconds(std::llround(time * tick_ns)), x_m, y_m, yaw_rad}));
  }
  return file;
}

}  // namespace

void OdometryRows::add(const Row& row) {
  if (rows.size() == OdometryFile::kMaxSamples)
    throw InputError("it has more than " + std::to_string(rows.size()) + " poses");
  rows.push_back(row);
}

OdometryFile read_odometry(const std::filesystem::path& path, const std::string& entry) try {
  InputFile input(path);
  const bool is_log = input.peek(0, 6) == "WPILOG";
  if (!is_log && !entry.empty()) throw InputError("it is no WPILib log, so it has no entries");
  OdometryFile file = finished(is_log ? read_odometry_log(input, entry) : read_odometry_csv(input));
  for (std::string& warning : file.warnings) warning.insert(0, path.string() + ": ");
  return file;
} catch (const InputError& error) {
  throw InputError(path.string() + ": " + error.what());
}

}  // namespace tagd
