#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "formats/pixels.h"

namespace tagd {

/// A folder that takes PNG pictures of frames.
class PictureFolder {
 public:
  /// Makes the folder if it is missing. Throws Error, naming the flag, if it cannot.
  PictureFolder(std::string_view flag, std::filesystem::path folder);

  /// Writes NAME.FRAME.KIND.png, where NAME is the stem of the frame's file. If two inputs share a
  /// stem, the second gets NAME-2. `rgb` is rows without padding. Throws Error.
  void save(const Frame& frame, std::string_view kind, int width, int height, const void* rgb);

 private:
  std::filesystem::path folder_;
  std::string name_;  ///< For the file whose frames are coming.
  std::set<std::string> names_taken_;
  std::string last_origin_;
};

}  // namespace tagd
