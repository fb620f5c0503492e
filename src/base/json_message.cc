#include "base/json_message.h"

#include "tagd/error.h"

namespace tagd {
namespace {

/// The parser's callback could do this, but takes quadratic time over a list of objects.
void check_depth(std::string_view text) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    depth += int{c == '[' || c == '{'} - int{c == ']' || c == '}'};
    if (depth > kMaxJsonMessageDepth) throw InputError("it is nested too deeply");
  }
}

}  // namespace

nlohmann::json parse_json_message(std::string_view text) {
  check_depth(text);
  nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
  if (json.is_discarded()) throw InputError("it is not valid JSON");
  return json;
}

const nlohmann::json& member(const nlohmann::json& object, const char* key) {
  static const nlohmann::json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

}  // namespace tagd
