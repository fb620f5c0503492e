#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace tagd {

/// The lines of a file of results, sorted. Each lacks its keys from `first_key` up to its
/// detections, since those tell one run from another.
inline std::vector<std::string> comparable_results(const std::string& path,
                                                   const std::string& first_key) {
  std::vector<std::string> results;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t from = line.find('"' + first_key + '"');
    results.push_back(line.erase(from, line.find("\"detections\"") - from));
  }
  std::ranges::sort(results);
  return results;
}

}  // namespace tagd
