#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <sstream>

#include "base/document/tree_builder.h"

namespace tagd {
namespace {

using YAML::anchor_t;
using YAML::Mark;
using Style = YAML::EmitterStyle::value;

/// Tags, such as !!opencv-matrix, are passed over.
class YamlEvents final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const Mark& mark, anchor_t anchor) override { OnScalar(mark, "", anchor, ""); }

  void OnScalar(const Mark&, const std::string&, anchor_t anchor,
                const std::string& text) override {
    if (take_key(text)) return;
    tree_.scalar(text);
    remember(anchor);
  }

  void OnAlias(const Mark& mark, anchor_t anchor) override {
    const auto anchored = anchored_.find(anchor);
    if (anchored == anchored_.end()) throw YAML::ParserException(mark, "an alias has no value");
    if (!take_key(anchored->second.text)) copy(anchored->second);
  }

  void OnSequenceStart(const Mark& mark, const std::string&, anchor_t anchor, Style) override {
    open(mark, Node::Kind::kList, anchor);
  }

  void OnMapStart(const Mark& mark, const std::string&, anchor_t anchor, Style) override {
    open(mark, Node::Kind::kMap, anchor);
  }

  void OnSequenceEnd() override { OnMapEnd(); }

  void OnMapEnd() override {
    tree_.close();
    remember(open_anchors_.back());
    open_anchors_.pop_back();
  }

  Node finish() { return tree_.finish(); }

 private:
  /// A map's events are keys and values in turn. True if this one is a key.
  bool take_key(const std::string& text) {
    has_key_ = tree_.innermost().kind == Node::Kind::kMap && !has_key_;
    if (has_key_) tree_.key(text);
    return has_key_;
  }

  void open(const Mark& mark, Node::Kind kind, anchor_t anchor) {
    if (take_key("")) throw YAML::ParserException(mark, "a key is not plain text");
    tree_.open(kind);
    open_anchors_.push_back(anchor);
  }

  void remember(anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchored_[anchor] = tree_.innermost().children.back();
  }

  /// Through the builder, so that aliases count towards the limits.
  void copy(const Node& node) {
    if (node.kind == Node::Kind::kScalar) return tree_.scalar(node.text);
    tree_.open(node.kind);
    for (const Node& child : node.children) {
      tree_.key(child.key);
      copy(child);
    }
    tree_.close();
  }

  TreeBuilder tree_;
  bool has_key_ = false;
  std::vector<anchor_t> open_anchors_;
  std::map<anchor_t, Node> anchored_;
};

}  // namespace

Node parse_yaml(std::string text) {
  if (text.size() > kMaxYamlBytes) {
    throw InputError("the file is larger than " + std::to_string(kMaxYamlBytes >> 20) +
                     " MiB, the limit for YAML");
  }
  // OpenCV's first line is no valid directive.
  if (const std::size_t at = text.find("%YAML:"); at != std::string::npos) text[at] = '#';
  try {
    std::istringstream stream(text);
    YamlEvents events;
    YAML::Parser(stream).HandleNextDocument(events);
    return events.finish();
  } catch (const YAML::Exception& error) {
    throw InputError("bad YAML in line " + std::to_string(error.mark.line + 1) + ": " + error.msg +
                     hint_at_false_spaces(text));
  }
}

std::string hint_at_false_spaces(const std::string& yaml) {
  if (yaml.starts_with('\t') || yaml.find("\n\t") != std::string::npos) {
    return "; indent with spaces, not tabs";
  }
  if (yaml.find("\u00a0") != std::string::npos) {
    return "; the file has no-break spaces, as from a web page, so type the spaces again";
  }
  return "";
}

}  // namespace tagd
