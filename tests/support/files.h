#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tagd {

std::string read_file(const std::filesystem::path& path);

/// A new, empty folder that goes away with everything in it.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] std::string path(std::string_view name = "") const { return path_ / name; }

  /// Makes the folders in `name` too, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes);

 private:
  std::filesystem::path path_;
};

}  // namespace tagd
