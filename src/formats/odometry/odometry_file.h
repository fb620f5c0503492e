#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/input_file.h"
#include "formats/odometry_sample.h"

namespace tagd {

struct OdometryFile {
  static constexpr std::size_t kMaxSamples = 2'000'000;

  std::vector<OdometrySample> samples;  ///< With rising times, and at least two.
  std::vector<std::string> warnings;
};

/// Reads a CSV file or a WPILib data log. `entry` chooses among the log's poses, unless it is
/// empty. Errors and warnings start with the path. Throws InputError.
OdometryFile read_odometry(const std::filesystem::path& path, const std::string& entry = {});

/// Samples as a file has them: in any order, and perhaps not in the unit of time that it states.
struct OdometryRows {
  struct Row {
    double time;
    double x_m;
    double y_m;
    double yaw_rad;
  };

  /// Throws InputError if there are too many.
  void add(const Row& row);

  std::vector<Row> rows;
  double tick_s = 0;  ///< The unit of time, or 0 if the file does not say.
  std::vector<std::string> warnings;
};

// Both throw InputError, without the path.
OdometryRows read_odometry_csv(const InputFile& file);
OdometryRows read_odometry_log(InputFile& file, const std::string& entry);

}  // namespace tagd
