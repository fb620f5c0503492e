#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/document/document.h"
#include "tagd/error.h"

namespace tagd {

/// Makes a tree from a parser's events, and throws InputError as soon as it passes a limit.
class TreeBuilder {
 public:
  /// Names the next value of the open map.
  void key(std::string_view name) { key_ = shortened(name); }

  /// Null is the empty text.
  void scalar(std::string_view text) {
    open(Node::Kind::kScalar);
    innermost().text = shortened(text);
    close();
  }

  void open(Node::Kind kind) {
    if (open_.size() > kMaxDocumentDepth) {
      throw InputError("the file is nested deeper than " + std::to_string(kMaxDocumentDepth));
    }
    if (++values_ > kMaxDocumentValues) {
      throw InputError("the file has more than " + std::to_string(kMaxDocumentValues) + " values");
    }
    open_.push_back({.kind = kind, .key = std::exchange(key_, {})});
  }

  void close() {
    Node node = std::move(open_.back());
    open_.pop_back();
    innermost().children.push_back(std::move(node));
  }

  /// Outside the document's top value, this is a list that holds it.
  Node& innermost() { return open_.back(); }

  Node finish() { return innermost().children.empty() ? Node{} : std::move(open_[0].children[0]); }

 private:
  /// Nothing that is read is long, but files may embed pictures.
  static std::string shortened(std::string_view text) {
    constexpr std::size_t kMaxBytes = 100;
    return std::string(text.substr(0, kMaxBytes)) + (text.size() > kMaxBytes ? "..." : "");
  }

  std::vector<Node> open_ = {{.kind = Node::Kind::kList}};
  std::string key_;
  std::size_t values_ = 0;
};

/// Each takes UTF-8 without a byte-order mark, and throws InputError.
Node parse_json(std::string_view text);
Node parse_yaml(std::string text);
Node parse_xml(std::string_view text);

}  // namespace tagd
