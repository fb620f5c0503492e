#include <expat.h>

#include <exception>
#include <memory>
#include <sstream>

#include "base/document/tree_builder.h"

namespace tagd {
namespace {

/// As OpenCV writes XML: an element holds either elements, or words with white space between them.
class XmlReader {
 public:
  XmlReader() {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), handle<&XmlReader::start>, handle<&XmlReader::end>);
    XML_SetCharacterDataHandler(parser_.get(), handle<&XmlReader::characters>);
    XML_SetStartDoctypeDeclHandler(parser_.get(), handle<&XmlReader::doctype>);
  }

  Node read(std::string_view text) {
    const XML_Status status =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), XML_TRUE);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) {
      throw InputError("bad XML in line " +
                       std::to_string(XML_GetCurrentLineNumber(parser_.get())) + ": " +
                       XML_ErrorString(XML_GetErrorCode(parser_.get())));
    }
    return tree_.finish();
  }

 private:
  /// No exception may pass through expat, which is C.
  template <auto Member, typename... Arguments>
  static void handle(void* self, Arguments... arguments) {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    try {
      if (!reader.failure_) (reader.*Member)(arguments...);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  void start(const char* name, const char**) {
    tree_.key(name);
    tree_.open(Node::Kind::kMap);
    text_.clear();
  }

  void characters(const char* text, int size) { text_.append(text, size); }

  void end(const char*) {
    if (tree_.innermost().children.empty()) {
      std::istringstream words(text_);
      for (std::string word; words >> word;) tree_.scalar(word);
      Node& node = tree_.innermost();
      node.kind = node.children.size() > 1 ? Node::Kind::kList : Node::Kind::kScalar;
      if (node.children.size() == 1) node.text = std::exchange(node.children, {})[0].text;
    }
    tree_.close();
  }

  /// It could define entities that expand without end.
  void doctype(const char*, const char*, const char*, int) {
    throw InputError("XML with a DOCTYPE is not read");
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_ = {XML_ParserCreate("UTF-8"),
                                                                          XML_ParserFree};
  TreeBuilder tree_;
  std::string text_;
  std::exception_ptr failure_;
};

}  // namespace

Node parse_xml(std::string_view text) { return XmlReader().read(text); }

}  // namespace tagd
