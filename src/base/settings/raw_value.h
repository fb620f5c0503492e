#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tagd/error.h"

namespace YAML {  // NOLINT(readability-identifier-naming)
class Node;
}

namespace tagd {

/// Its message starts with the file and the line, or with the flag.
class SettingsError : public Error {
 public:
  using Error::Error;
};

inline constexpr std::size_t kMaxSettingsBytes = 256 << 10;

/// The text of a file of at most kMaxSettingsBytes. Throws InputError, which starts with the path.
std::string read_settings_file(const std::filesystem::path& path);

/// Who gave a value.
enum class Origin : std::uint8_t { kImplied, kFile, kFlag, kOverride };

using Names = std::vector<std::string_view>;

/// A value as the user wrote it, and where. Each complaint is a SettingsError that names the place.
class RawValue {
 public:
  /// `name` is what complaints call it, such as "--fps".
  RawValue(Origin origin, std::string name, const std::string& text);

  /// The whole of a YAML file.
  static RawValue of_yaml(const std::string& yaml, const std::filesystem::path& file);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] double number(double least, double most) const;

  /// From the file's folder, or for a flag from the working directory.
  [[nodiscard]] std::filesystem::path path() const { return file_.parent_path() / text(); }

  /// Which of the names it is. A complaint names the nearest.
  [[nodiscard]] std::size_t one_of(const Names& names) const;

  /// The items of a list, or of a text with commas between them.
  [[nodiscard]] std::vector<RawValue> items() const;

  /// The keys of a map and their values, in order. Nothing at all counts as an empty map. Any key
  /// but the known ones is refused, if there are any.
  [[nodiscard]] std::vector<std::pair<std::string, RawValue>> entries(
      const Names& known = {}) const;

  /// The value of a key of a map, or nothing at all in the map's place.
  [[nodiscard]] RawValue operator[](std::string_view key) const;

  [[nodiscard]] bool is_nothing() const;
  [[nodiscard]] Origin origin() const { return origin_; }

  /// Calls `work`, and turns its InputError into a complaint about this value.
  auto checked(const auto& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  [[nodiscard]] RawValue child(const YAML::Node& node, int line, std::string name) const;

  std::shared_ptr<const YAML::Node> node_;
  Origin origin_;
  std::string name_;
  std::filesystem::path file_;
  int line_ = 1;
};

}  // namespace tagd
