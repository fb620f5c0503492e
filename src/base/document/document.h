#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Calibrations and layouts come as JSON, YAML, XML and Python literals. All become one kind of
// tree, so that each format is read once, whatever its syntax.

namespace tagd {

inline constexpr std::size_t kMaxDocumentBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMaxYamlBytes = std::size_t{2} << 20;  ///< Its parser needs far more.
inline constexpr std::size_t kMaxDocumentDepth = 32;
inline constexpr std::size_t kMaxDocumentValues = 1'000'000;

struct Node {
  enum class Kind : std::uint8_t { kScalar, kList, kMap };

  Kind kind = Kind::kScalar;
  std::string key = {};  ///< In a map.
  std::string text = {};
  std::vector<Node> children = {};
};

/// Tells the syntax from the text. Throws InputError.
Node parse_document(std::string_view text);

/// For the end of a complaint: what looks like a space in an editor, but is none to YAML.
std::string hint_at_false_spaces(const std::string& yaml);

/// A finite number as a file or a user may spell it, or nothing.
std::optional<double> parse_number(std::string_view text);

/// A place in a tree, which must outlive it. What fails throws an InputError that names the place.
class Value {
 public:
  explicit Value(const Node& node, std::string path = {}) : node_(&node), path_(std::move(path)) {}

  /// The first of these keys that is there. Null counts as missing.
  [[nodiscard]] std::optional<Value> find(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] Value at(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] Value operator[](std::string_view key) const { return at({key}); }

  /// For a map in which a mistyped key would pass for one that was left out.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  [[nodiscard]] std::vector<Value> items() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] int integer() const;  ///< 1280.0 is one too.
  [[nodiscard]] bool boolean() const;

  /// By rows, from nested lists or from the `data` of a matrix.
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;

  /// The complaint follows the name of the place, as in "is not a number".
  [[noreturn]] void refuse(const std::string& complaint) const;

 private:
  const Node* node_;
  std::string path_;
};

}  // namespace tagd
