#include "base/settings/value_types.h"

#include <charconv>
#include <set>
#include <sstream>

namespace tagd {
namespace {

constexpr std::size_t kMaxIds = 1 << 16;

std::string between(auto least, auto most) {
  std::ostringstream text;
  text.precision(12);
  text << least << " to " << most;
  return text.str();
}

std::pair<int, int> read_range(const RawValue& item, int most) {
  const std::string text = item.text();
  const char* const end = text.data() + text.size();
  int first = -1;
  const char* rest = std::from_chars(text.data() + text.starts_with('+'), end, first).ptr;
  int last = first;
  if (*rest == '-' && rest + 1 != end) rest = std::from_chars(rest + 1, end, last = -1).ptr;
  if (rest != end || first < 0 || last < first || last > most) {
    item.fail("'" + text + "' is neither an id nor a rising range such as 10-22");
  }
  return {first, last};
}

std::vector<int> read_ids(const RawValue& list, int most) {
  std::set<int> ids;
  std::size_t count = 0;
  for (const RawValue& item : list.items()) {
    const auto [first, last] = read_range(item, most);
    count += last - first + 1;
    if (count > kMaxIds) list.fail("it takes at most " + std::to_string(kMaxIds) + " ids");
    for (int id = first; id <= last; ++id) ids.insert(id);
  }
  return {ids.begin(), ids.end()};
}

}  // namespace

ValueType<bool> a_switch() { return {"true or false", &RawValue::boolean}; }

ValueType<double> a_number(double least, double most) {
  return {between(least, most), [=](const RawValue& value) { return value.number(least, most); }};
}

ValueType<std::int64_t> an_integer(std::int64_t least, std::int64_t most) {
  return {between(least, most), [=](const RawValue& value) { return value.integer(least, most); }};
}

ValueType<std::string> a_text(std::string range) { return {std::move(range), &RawValue::text}; }

ValueType<std::filesystem::path> a_path(std::string range) {
  return {std::move(range), &RawValue::path};
}

ValueType<std::filesystem::path> a_path_or_off(std::string range) {
  return {std::move(range) + ", or off", [](const RawValue& value) {
            return value.text() == "off" ? std::filesystem::path() : value.path();
          }};
}

ValueType<std::vector<int>> ids_up_to(int most) {
  return {"ids and ranges, such as 1,2,10-22",
          [most](const RawValue& list) { return read_ids(list, most); }};
}

std::string list_of_choices(const Names& names) {
  std::string text;
  for (const std::string_view name : names) {
    text.append(text.empty() ? "" : name == names.back() ? " or " : ", ").append(name);
  }
  return text;
}

}  // namespace tagd
