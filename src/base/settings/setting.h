#pragma once

#include <any>
#include <optional>
#include <type_traits>

#include "base/settings/value_types.h"

// A setting is one row of a table. The row gives its key, its flag, its help, its range, its
// override, what a change restarts, and its line in the docs.

namespace tagd {

/// What starts afresh when a reload changes the value.
enum class Restart : std::uint8_t { kNothing, kCamera, kPoses, kOutput, kServer };

/// A key, and by default a flag of the same name.
struct SettingName {
  SettingName(const char* name) : key(name), flag(name) {}  // NOLINT(google-explicit-constructor)
  SettingName(std::string_view key_name, std::string_view flag_name)
      : key(key_name), flag(flag_name) {}

  std::string_view key;
  std::string_view flag;
};

inline SettingName with_flag(std::string_view key, std::string_view flag) { return {key, flag}; }
inline SettingName without_flag(std::string_view key) { return {key, ""}; }

/// What holds without a value.
struct SettingDefault {
  std::string_view usual;  ///< As a user would write it,
  std::string_view unset;  ///< or else in words.
};

inline constexpr SettingDefault kUnset = {};
constexpr SettingDefault usually(std::string_view value) { return {value, ""}; }
constexpr SettingDefault otherwise(std::string_view words) { return {"", words}; }

struct SettingInfo : SettingName, SettingDefault {
  std::string_view section;
  Restart restart;
  std::string_view help;
  std::string range;
  std::string override_range;  ///< Empty unless the dashboard may override it.
  bool is_switch;              ///< Its flag needs no value.
  Choices choices;
};

/// A setting of any type.
class SettingRow : public SettingInfo {
 public:
  SettingRow(const SettingRow&) = delete;
  SettingRow& operator=(const SettingRow&) = delete;
  virtual ~SettingRow() = default;

  /// Throws SettingsError.
  [[nodiscard]] virtual std::any parse(const RawValue& value) const = 0;

  /// An empty value is one that was not given.
  [[nodiscard]] virtual bool is_same(const std::any& one, const std::any& other) const = 0;

 protected:
  explicit SettingRow(SettingInfo info) : SettingInfo(std::move(info)) {}
};

using Rows = std::vector<const SettingRow*>;

template <typename Value>
class Setting final : public SettingRow {
 public:
  Setting(Rows& table, SettingInfo info, ValueType<Value> type, ValueType<Value> overridden)
      : SettingRow(std::move(info)), type_(std::move(type)), overridden_(std::move(overridden)) {
    if (!usual.empty()) usual_ = type_.parse({Origin::kImplied, "", std::string(usual)});
    table.push_back(this);
  }

  /// What holds with this value, which may be empty.
  [[nodiscard]] const Value& in(const std::any& given) const {
    return given.has_value() ? *std::any_cast<Value>(&given) : usual_;
  }

  [[nodiscard]] std::any parse(const RawValue& value) const override {
    const ValueType<Value>& type = value.origin() == Origin::kOverride ? overridden_ : type_;
    return value.checked([&] { return type.parse(value); });
  }

  [[nodiscard]] bool is_same(const std::any& one, const std::any& other) const override {
    return in(one) == in(other) && (!usual.empty() || one.has_value() == other.has_value());
  }

 private:
  ValueType<Value> type_;
  ValueType<Value> overridden_;
  Value usual_ = {};
};

/// Derive a struct from it whose members are made by `row`.
struct SettingTable {
  /// The key of the file that the rows stand under. It is empty for the file's top level.
  explicit SettingTable(std::string_view section_key = {}) : section(section_key) {}

  /// With `overridden`, the dashboard may override it with such a value.
  template <typename Value>
  Setting<Value> row(SettingName name, ValueType<Value> type, SettingDefault usual, Restart restart,
                     std::string_view help, ValueType<Value> overridden = {}) {
    const bool is_switch = std::is_same_v<Value, bool>;
    return {rows,
            {name, usual, section, restart, help, type.range, overridden.range, is_switch,
             type.choices},
            type,
            overridden};
  }

  /// For a command's own flag, which no file has.
  template <typename Value>
  Setting<Value> flag(const char* name, ValueType<Value> type, SettingDefault usual,
                      std::string_view help) {
    return row(name, type, usual, Restart::kNothing, help);
  }

  std::string_view section;
  Rows rows;
};

}  // namespace tagd
