#pragma once

#include <functional>
#include <limits>
#include <string>

#include "base/settings/raw_value.h"

namespace tagd {

/// What a shell offers for a setting. Without names, that is files.
struct Choices {
  Names names;
  bool or_a_file = false;
};

/// What a setting takes.
template <typename Value>
struct ValueType {
  std::string range;  ///< For people, such as "1 to 4".
  std::function<Value(const RawValue&)> parse;
  Choices choices = {};
};

ValueType<bool> a_switch();
ValueType<double> a_number(double least, double most);
ValueType<std::int64_t> an_integer(std::int64_t least, std::int64_t most);
ValueType<std::string> a_text(std::string range);
ValueType<std::filesystem::path> a_path(std::string range);

/// The word `off` gives an empty path.
ValueType<std::filesystem::path> a_path_or_off(std::string range);

/// Numbers and ranges such as 10-22. It gives each id once, rising.
ValueType<std::vector<int>> ids_up_to(int most);

/// Such as "best or fast".
std::string list_of_choices(const Names& names);

/// `names` are those of the enumerators, in order.
template <typename Enum>
ValueType<Enum> one_of(const Names& names) {
  return {list_of_choices(names),
          [names](const RawValue& value) { return static_cast<Enum>(value.one_of(names)); },
          {names}};
}

}  // namespace tagd
