#pragma once

#include <yaml-cpp/yaml.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pipeline/settings.h"

// Typed access to YAML, in which every complaint is a SettingsError that says where.

namespace tagd {

using Names = std::vector<std::string_view>;

/// The value of one key of a file, or of one flag.
class Setting {
 public:
  /// The whole of a file.
  static Setting parse(const std::string& yaml, const std::filesystem::path& file);
  static Setting of_flag(const std::string& name, const std::string& text);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] double number(double least, double most) const;

  /// From the file's folder, or for a flag from the working directory.
  [[nodiscard]] std::filesystem::path path() const;

  /// Which of the names it is.
  [[nodiscard]] std::size_t one_of(const Names& names) const;

  /// `names` are those of the enumerators, in order.
  template <typename Enum>
  [[nodiscard]] Enum enumerator(const Names& names) const {
    return static_cast<Enum>(one_of(names));
  }

  /// The items of a list. Anything else counts as a list of one.
  [[nodiscard]] std::vector<Setting> items() const;

  /// The keys of a map and their values, in order. Nothing at all counts as an empty map.
  [[nodiscard]] std::vector<std::pair<std::string, Setting>> entries() const;

  /// The same for the same content, whatever its comments and its place.
  [[nodiscard]] std::string canonical() const { return YAML::Dump(node_); }

  [[nodiscard]] bool is_flag() const { return file_.empty(); }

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
  Setting(const YAML::Node& node, std::filesystem::path file, int line, std::string key)
      : node_(node), file_(std::move(file)), line_(line), key_(std::move(key)) {}

  const YAML::Node node_;  ///< Assigning to a node would change the document.
  std::filesystem::path file_;
  int line_;
  std::string key_;
};

/// A map with known keys, some of which flags may override.
class Section {
 public:
  /// Refuses any other key, naming the nearest.
  Section(const Setting& value, const Names& keys, const Flags& flags = {});

  [[nodiscard]] std::optional<Setting> operator[](const std::string& key) const;

 private:
  std::map<std::string, Setting> values_;
};

}  // namespace tagd
