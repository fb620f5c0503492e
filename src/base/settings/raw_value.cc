#include "base/settings/raw_value.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <set>
#include <sstream>

namespace tagd {
namespace {

constexpr std::size_t kMaxQuotedBytes = 60;

std::string in_quotes(const std::string& text) {
  return '\'' + text.substr(0, kMaxQuotedBytes) + (text.size() > kMaxQuotedBytes ? "...'" : "'");
}

/// Levenshtein's, blind to case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t replace = diagonal + (lower(c) == lower(to[i]) ? 0 : 1);
      diagonal = std::exchange(row[i + 1], std::min({replace, row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

/// Such as "not one of best, fast; the nearest is 'fast'".
std::string describe_choice(const std::string& wrong, const Names& names) {
  std::string text = "not one of ";
  for (const std::string_view name : names) text.append(name) += name == names.back() ? "" : ", ";
  const std::string_view nearest = std::ranges::min(names, {}, [&](std::string_view name) {
    const bool lacks_only_an_ending = name.starts_with(wrong);
    return lacks_only_an_ending ? 0 : edit_distance(wrong.substr(0, kMaxQuotedBytes), name);
  });
  return text + "; the nearest is " + in_quotes(std::string(nearest));
}

template <typename Number>
Number parse_number(const Setting& value, Number least, Number most, const char* kind) {
  const std::string text = value.text();
  const char* end = text.data() + text.size();
  Number number = 0;
  const auto [rest, error] = std::from_chars(text.data() + text.starts_with('+'), end, number);
  if (error == std::errc() && rest == end && number >= least && number <= most) return number;
  std::ostringstream cause;
  cause << in_quotes(text) << " is not " << kind << " from " << least << " to " << most;
  value.fail(cause.str());
}

/// What looks like a space in an editor, but is none to YAML.
std::string hint_at_false_spaces(const std::string& yaml) {
  if (yaml.starts_with('\t') || yaml.find("\n\t") != std::string::npos) {
    return "; indent with spaces, not tabs";
  }
  if (yaml.find("\u00a0") != std::string::npos) {
    return "; the file has no-break spaces, as from a web page, so type the spaces again";
  }
  return "";
}

}  // namespace

Setting Setting::parse(const std::string& yaml, const std::filesystem::path& file) {
  try {
    return {YAML::Load(yaml), file, 1, ""};
  } catch (const YAML::Exception& error) {
    Setting(YAML::Node(), file, error.mark.line + 1, "")
        .fail("not valid YAML: " + error.msg + hint_at_false_spaces(yaml));
  }
}

Setting Setting::of_flag(const std::string& name, const std::string& text) {
  return {YAML::Node(text), {}, 0, "--" + name};
}

std::string Setting::text() const {
  if (node_.IsSequence() || node_.IsMap()) fail("expected a single value, not a list or a map");
  if (!node_.IsScalar() || node_.Scalar().empty()) fail("it has no value");
  if (node_.Scalar().find('\0') != std::string::npos) fail("it holds a zero byte");
  return node_.Scalar();
}

bool Setting::boolean() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(node_, value)) fail(in_quotes(text()) + " is not true or false");
  return value;
}

std::int64_t Setting::integer(std::int64_t least, std::int64_t most) const {
  return parse_number(*this, least, most, "a whole number");
}

double Setting::number(double least, double most) const {
  return parse_number(*this, least, most, "a number");
}

std::filesystem::path Setting::path() const { return file_.parent_path() / text(); }

std::size_t Setting::one_of(const Names& names) const {
  const std::string name = text();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(in_quotes(name) + " is " + describe_choice(name, names));
  return found - names.begin();
}

std::vector<Setting> Setting::items() const {
  if (!node_.IsSequence()) return {*this};
  std::vector<Setting> items;
  for (const YAML::Node& item : node_) items.push_back({item, file_, item.Mark().line + 1, key_});
  return items;
}

std::vector<std::pair<std::string, Setting>> Setting::entries() const {
  if (!node_.IsMap() && !node_.IsNull()) fail("expected lines of 'key: value' here");
  std::vector<std::pair<std::string, Setting>> entries;
  std::set<std::string> keys;
  for (const auto& entry : node_) {
    const int line = entry.first.Mark().line + 1;
    const std::string key = Setting(entry.first, file_, line, key_).text();
    entries.emplace_back(key, Setting(entry.second, file_, line, key.substr(0, kMaxQuotedBytes)));
    if (!keys.insert(key).second) entries.back().second.fail("it is given twice");
  }
  return entries;
}

void Setting::fail(const std::string& cause) const {
  const std::string place = is_flag() ? "" : file_.string() + ':' + std::to_string(line_) + ": ";
  throw SettingsError(place + (key_.empty() ? "" : key_ + ": ") + cause);
}

Section::Section(const Setting& value, const Names& keys, const Flags& flags) {
  for (const auto& [name, text] : flags) {
    if (std::ranges::count(keys, name) > 0) values_.emplace(name, Setting::of_flag(name, text));
  }
  for (const auto& [key, entry] : value.entries()) {
    if (std::ranges::count(keys, key) == 0)
      entry.fail("unknown key, " + describe_choice(key, keys));
    values_.emplace(key, entry);
  }
}

std::optional<Setting> Section::operator[](const std::string& key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tagd
