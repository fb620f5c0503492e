#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/document/document.h"
#include "tagd/error.h"

namespace tagd {

std::optional<double> parse_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<Value> Value::find(std::initializer_list<std::string_view> keys) const {
  if (node_->kind != Node::Kind::kMap) return std::nullopt;
  const std::vector<Node>& children = node_->children;
  for (const std::string_view key : keys) {
    const auto child = std::ranges::find(children, key, &Node::key);
    if (child == children.end()) continue;
    const Value value(*child, path_.empty() ? child->key : path_ + "." + child->key);
    if (std::ranges::count(children, key, &Node::key) > 1) value.refuse("is given twice");
    if (child->kind != Node::Kind::kScalar || !child->text.empty()) return value;
  }
  return std::nullopt;
}

Value Value::at(std::initializer_list<std::string_view> keys) const {
  if (std::optional<Value> value = find(keys)) return *value;
  refuse("has no '" + std::string(*keys.begin()) + "'");
}

void Value::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Node& child : node_->children) {
    if (node_->kind == Node::Kind::kMap && std::ranges::count(keys, child.key) == 0)
      refuse("has the unknown key '" + child.key + "'");
  }
}

std::vector<Value> Value::items() const {
  if (node_->kind != Node::Kind::kList) refuse("is not a list");
  std::vector<Value> items;
  for (const Node& child : node_->children) {
    items.emplace_back(child, path_ + "[" + std::to_string(items.size()) + "]");
  }
  return items;
}

const std::string& Value::text() const {
  if (node_->kind != Node::Kind::kScalar) refuse("is not a single value");
  return node_->text;
}

double Value::number() const {
  if (const std::optional<double> number = parse_number(text())) return *number;
  refuse("is '" + text() + "', which is not a finite number");
}

int Value::integer() const {
  const double value = number();
  if (value != std::floor(value) || std::abs(value) > 1e9) {
    refuse("is " + text() + ", which is not a whole number of at most nine digits");
  }
  return static_cast<int>(value);
}

bool Value::boolean() const {
  if (text() == "true" || text() == "True" || text() == "TRUE") return true;
  if (text() == "false" || text() == "False" || text() == "FALSE") return false;
  return integer() != 0;
}

std::vector<double> Value::numbers() const {
  if (node_->kind == Node::Kind::kScalar) return {number()};
  if (node_->kind == Node::Kind::kMap) {
    const Value data = at({"data"});
    const std::optional<Value> rows = find({"rows"});
    const std::optional<Value> columns = find({"cols"});
    if (!rows || !columns) return data.numbers();
    return data.numbers(std::size_t{1} * std::abs(rows->integer()) * std::abs(columns->integer()));
  }
  std::vector<double> all;
  for (const Value& item : items()) {
    for (const double number : item.numbers()) all.push_back(number);
  }
  return all;
}

std::vector<double> Value::numbers(std::size_t count) const {
  std::vector<double> all = numbers();
  if (all.size() != count) {
    refuse("has " + std::to_string(all.size()) + " numbers, but needs " + std::to_string(count));
  }
  return all;
}

void Value::refuse(const std::string& complaint) const {
  throw InputError((path_.empty() ? "the file" : "'" + path_ + "'") + " " + complaint);
}

}  // namespace tagd
