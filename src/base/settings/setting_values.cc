#include "base/settings/setting_values.h"

#include <algorithm>

namespace tagd {

Origin SettingValues::origin(const SettingRow& row) const {
  const std::optional<RawValue>& given = entry_of(row).given;
  return given ? given->origin() : Origin::kImplied;
}

void SettingValues::read(const SettingRow& row, const RawValue& value) {
  entries_.insert_or_assign(&row, Entry{row.parse(value), value});
}

void SettingValues::read_flags(const Rows& rows, const Flags& flags) {
  for (const SettingRow* row : rows) {
    const auto flag = flags.find(row->flag);
    if (flag != flags.end()) read(*row, {Origin::kFlag, "--" + flag->first, flag->second});
  }
}

void SettingValues::read_section(const RawValue& map, const Rows& rows, const Flags& flags,
                                 Names subsections) {
  Names known(rows.size());
  std::ranges::transform(rows, known.begin(), &SettingRow::key);
  known.insert(known.end(), subsections.begin(), subsections.end());
  for (const auto& [key, value] : map.entries(known)) {
    const auto row = std::ranges::find(rows, key, &SettingRow::key);
    if (row != rows.end() && !flags.contains((*row)->flag)) read(**row, value);
  }
  read_flags(rows, flags);
}

bool SettingValues::differs(const SettingValues& other, Restart restart) const {
  const auto has_changed = [&](const auto& entry) {
    return entry.first->restart == restart && differs(other, *entry.first);
  };
  return std::ranges::any_of(entries_, has_changed) ||
         std::ranges::any_of(other.entries_, has_changed);
}

void SettingValues::fail(const SettingRow& row, const std::string& cause) const {
  entry_of(row).given.value_or(RawValue(Origin::kImplied, std::string(row.key), "")).fail(cause);
}

const SettingValues::Entry& SettingValues::entry_of(const SettingRow& row) const {
  static const Entry kNone;
  const auto found = entries_.find(&row);
  return found == entries_.end() ? kNone : found->second;
}

Rows joined(std::initializer_list<Rows> tables) {
  Rows all;
  for (const Rows& rows : tables) {
    for (const SettingRow* row : rows) {
      if (std::ranges::count(all, row) == 0) all.push_back(row);
    }
  }
  return all;
}

}  // namespace tagd
