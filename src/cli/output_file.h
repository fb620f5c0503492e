#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace tagd {

/// A file that a command makes at its end. It appears whole, or not at all.
class OutputFile {
 public:
  /// Throws UsageError for what can be foreseen: a file in the way, or a folder that takes none.
  OutputFile(std::filesystem::path path, bool may_replace);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Throws Error, and then leaves all as it was.
  void write(std::string_view bytes) const;

  /// The same for what `fill` puts into a draft.
  void write(const std::function<void(std::FILE*)>& fill) const;

 private:
  std::filesystem::path path_;
  bool may_replace_;
};

}  // namespace tagd
