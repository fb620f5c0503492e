#pragma once

#include <optional>

#include "base/settings/setting.h"

namespace tagd {

/// Changes the text of a settings file that has been read without error. Its comments are lost.
class SettingsEditor {
 public:
  explicit SettingsEditor(const std::string& yaml);

  /// The value is YAML, or empty to remove the key. `item` is for a section that is a list.
  void set(const SettingRow& row, const std::string& value, std::optional<std::size_t> item = {});

  [[nodiscard]] std::string text() const;

 private:
  std::shared_ptr<YAML::Node> root_;
};

/// Each single value becomes a text, and keys keep their order. Throws InputError.
std::string settings_as_json(const std::string& yaml);

/// The way back, as a person would lay it out.
std::string settings_as_yaml(const std::string& json);

}  // namespace tagd
