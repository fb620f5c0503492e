#pragma once

#include <map>

#include "base/settings/setting.h"

namespace tagd {

/// The command line's flags, by name.
using Flags = std::map<std::string, std::string, std::less<>>;

/// The values of some settings. Whatever reads them throws SettingsError.
class SettingValues {
 public:
  /// The value, or else the row's default.
  template <typename Value>
  const Value& operator[](const Setting<Value>& row) const {
    return row.in(entry_of(row).value);
  }

  /// Nothing if it has no value of its own.
  template <typename Value>
  [[nodiscard]] std::optional<Value> find(const Setting<Value>& row) const {
    return has(row) ? std::optional((*this)[row]) : std::nullopt;
  }

  [[nodiscard]] bool has(const SettingRow& row) const { return entries_.contains(&row); }
  [[nodiscard]] Origin origin(const SettingRow& row) const;

  /// Of a row whose value is a file's contents. Empty if it was not given.
  [[nodiscard]] std::filesystem::path file_of(const SettingRow& row) const {
    const std::optional<RawValue>& given = entry_of(row).given;
    return given ? given->path() : std::filesystem::path();
  }

  /// Gives a row the value that follows from others, unless it has one.
  template <typename Value>
  void imply(const Setting<Value>& row, std::type_identity_t<Value> value) {
    entries_.try_emplace(&row, Entry{std::move(value)});
  }

  /// Gives it that value whatever it had.
  template <typename Value>
  void set(const Setting<Value>& row, std::type_identity_t<Value> value) {
    entries_[&row] = {std::move(value)};
  }

  /// The same, but it keeps where the row was given.
  template <typename Value>
  void amend(const Setting<Value>& row, std::type_identity_t<Value> value) {
    entries_[&row].value = std::move(value);
  }

  void read(const SettingRow& row, const RawValue& value);
  void read_flags(const Rows& rows, const Flags& flags);

  /// Takes each row's value from its flag, or else from the map. That may have no other keys than
  /// the rows' and `subsections`.
  void read_section(const RawValue& map, const Rows& rows, const Flags& flags,
                    Names subsections = {});

  [[nodiscard]] bool differs(const SettingValues& other, const SettingRow& row) const {
    return !row.is_same(entry_of(row).value, other.entry_of(row).value);
  }

  /// Whether it differs in any row that restarts this.
  [[nodiscard]] bool differs(const SettingValues& other, Restart restart) const;

  /// Complains about a row's value, at the place where it was given.
  [[noreturn]] void fail(const SettingRow& row, const std::string& cause) const;

 private:
  struct Entry {
    std::any value;
    std::optional<RawValue> given = {};
  };

  [[nodiscard]] const Entry& entry_of(const SettingRow& row) const;

  std::map<const SettingRow*, Entry> entries_;
};

/// The rows of several tables, each once.
Rows joined(std::initializer_list<Rows> tables);

}  // namespace tagd
