#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "pipeline/frame.h"

namespace tagd {

/// A folder that takes PNG pictures of frames.
class PictureFolder {
 public:
  /// Makes the folder if it is missing. Throws Error, naming the flag, if it cannot.
  PictureFolder(std::string_view flag, std::filesystem::path folder);

  /// Writes NAME.FRAME.KIND.png, where NAME is the stem of the frame's file, or its camera. If two
  /// inputs or runs share a stem, the second gets NAME-2. `rgb` is rows without padding. Throws
  /// Error.
  void save(const Frame& frame, std::string_view kind, int width, int height, const void* rgb);

 private:
  std::filesystem::path folder_;
  std::map<std::pair<std::string, std::int64_t>, std::string> names_;  ///< By origin and run.
  std::set<std::string> names_taken_;
};

}  // namespace tagd
