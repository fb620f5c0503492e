#include "base/settings/raw_value.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <set>
#include <sstream>

#include "base/document/document.h"
#include "base/input_file.h"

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
Number parse_number(const RawValue& value, Number least, Number most, const char* kind) {
  const std::string text = value.text();
  const char* end = text.data() + text.size();
  Number number = 0;
  const auto [rest, error] = std::from_chars(text.data() + text.starts_with('+'), end, number);
  if (error == std::errc() && rest == end && number >= least && number <= most) return number;
  std::ostringstream cause;
  cause << in_quotes(text) << " is not " << kind << " from " << least << " to " << most;
  value.fail(cause.str());
}

}  // namespace

std::string read_settings_file(const std::filesystem::path& path) try {
  std::string text = InputFile(path).peek(0, kMaxSettingsBytes + 1);
  if (text.size() <= kMaxSettingsBytes) return text;
  throw InputError("it is larger than " + std::to_string(kMaxSettingsBytes >> 10) + " KiB");
} catch (const InputError& error) {
  throw InputError(path.string() + ": " + error.what());
}

RawValue::RawValue(Origin origin, std::string name, const std::string& text)
    : node_(std::make_shared<YAML::Node>(text)), origin_(origin), name_(std::move(name)) {}

RawValue RawValue::of_yaml(const std::string& yaml, const std::filesystem::path& file) {
  RawValue place(file.empty() ? Origin::kImplied : Origin::kFile, "", "");
  place.file_ = file;
  try {
    return place.child(YAML::Load(yaml), 1, "");
  } catch (const YAML::Exception& error) {
    place.line_ = error.mark.line + 1;
    place.fail("not valid YAML: " + error.msg + hint_at_false_spaces(yaml));
  }
}

std::string RawValue::text() const {
  if (node_->IsSequence() || node_->IsMap()) fail("expected a single value, not a list or a map");
  if (!node_->IsScalar() || node_->Scalar().empty()) fail("it has no value");
  if (node_->Scalar().find('\0') != std::string::npos) fail("it holds a zero byte");
  return node_->Scalar();
}

bool RawValue::boolean() const {
  const auto is_among = [word = text()](const Names& words) {
    return std::ranges::any_of(words, [&](auto one) { return edit_distance(word, one) == 0; });
  };
  const bool is_flag = origin_ == Origin::kFlag;
  if (is_among({"true", "yes", "y", "on"}) || (is_flag && is_among({"1", "t"}))) return true;
  if (is_among({"false", "no", "n", "off"}) || (is_flag && is_among({"0", "f"}))) return false;
  fail(in_quotes(text()) + " is not true or false");
}

std::int64_t RawValue::integer(std::int64_t least, std::int64_t most) const {
  return parse_number(*this, least, most, "a whole number");
}

double RawValue::number(double least, double most) const {
  return parse_number(*this, least, most, "a number");
}

std::size_t RawValue::one_of(const Names& names) const {
  const std::string name = text();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(in_quotes(name) + " is " + describe_choice(name, names));
  return found - names.begin();
}

std::vector<RawValue> RawValue::items() const {
  if (node_->IsMap()) return {*this};
  std::vector<RawValue> items;
  if (node_->IsSequence()) {
    for (const YAML::Node& item : *node_) items.push_back(child(item, item.Mark().line + 1, name_));
    return items;
  }
  std::istringstream list(text());
  for (std::string item; std::getline(list >> std::ws, item, ',');) {
    items.push_back(child(YAML::Node(item.erase(item.find_last_not_of(' ') + 1)), line_, name_));
  }
  return items;
}

std::vector<std::pair<std::string, RawValue>> RawValue::entries(const Names& known) const {
  if (!node_->IsMap() && !is_nothing()) {
    fail("expected lines of 'key: value' here" +
         (known.empty() ? "" : ", with keys such as " + std::string(known.front())));
  }
  std::vector<std::pair<std::string, RawValue>> entries;
  std::set<std::string> keys;
  for (const auto& entry : *node_) {
    const int line = entry.first.Mark().line + 1;
    const std::string key = child(entry.first, line, name_).text();
    const RawValue value = child(entry.second, line, key.substr(0, kMaxQuotedBytes));
    if (!keys.insert(key).second) value.fail("it is given twice");
    if (!known.empty() && std::ranges::count(known, key) == 0) {
      value.fail("unknown key, " + describe_choice(key, known));
    }
    entries.emplace_back(key, value);
  }
  return entries;
}

RawValue RawValue::operator[](std::string_view key) const {
  for (const auto& [name, value] : entries()) {
    if (name == key) return value;
  }
  return child(YAML::Node(), line_, name_);
}

bool RawValue::is_nothing() const { return node_->IsNull(); }

void RawValue::fail(const std::string& cause) const {
  const std::string place =
      file_.empty() ? "" : file_.string() + ':' + std::to_string(line_) + ": ";
  throw SettingsError(place + (name_.empty() ? "" : name_ + ": ") + cause);
}

RawValue RawValue::child(const YAML::Node& node, int line, std::string name) const {
  RawValue child = *this;
  child.node_ = std::make_shared<YAML::Node>(node);
  child.line_ = line;
  child.name_ = std::move(name);
  return child;
}

}  // namespace tagd
