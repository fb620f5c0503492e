#include <nlohmann/json.hpp>

#include "base/document/tree_builder.h"

namespace tagd {
namespace {

using Json = nlohmann::json;

struct JsonEvents final : nlohmann::json_sax<Json> {
  bool null() override { return scalar(""); }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
  bool string(string_t& text) override { return scalar(text); }
  bool binary(binary_t&) override { return scalar(""); }

  bool number_float(number_float_t, const string_t& text) override {
    std::string plain = text;  // It has the decimal point of the program's locale.
    std::ranges::replace(plain, ',', '.');
    return scalar(plain);
  }

  bool key(string_t& name) override {
    tree.key(name);
    return true;
  }

  bool start_object(std::size_t) override { return open(Node::Kind::kMap); }
  bool start_array(std::size_t) override { return open(Node::Kind::kList); }
  bool end_object() override { return end_array(); }

  bool end_array() override {
    tree.close();
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    const std::string_view message = error.what();  // It starts with a code in brackets.
    throw InputError("bad JSON: " + std::string(message.substr(message.find(' ') + 1, 200)));
  }

  bool scalar(std::string_view text) {
    tree.scalar(text);
    return true;
  }

  bool open(Node::Kind kind) {
    tree.open(kind);
    return true;
  }

  TreeBuilder tree;
};

}  // namespace

Node parse_json(std::string_view text) {
  JsonEvents events;
  Json::sax_parse(text, &events, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return events.tree.finish();
}

}  // namespace tagd
