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

}  // namespace tagd
