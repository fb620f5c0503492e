#include "base/document/document.h"

#include <iconv.h>

#include <memory>

#include "base/document/tree_builder.h"

namespace tagd {
namespace {

constexpr auto kNowhere = std::string_view::npos;

/// PowerShell's `>` writes UTF-16.
std::string utf8_from_utf16(std::string text) {
  std::string result(text.size() * 2, '\0');
  char* from = text.data();
  char* to = result.data();
  std::size_t from_bytes = text.size();
  std::size_t to_bytes = result.size();
  const iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (opened == iconv_t(-1)) throw InputError("the file is UTF-16; save it as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  iconv(converter.get(), &from, &from_bytes, &to, &to_bytes);
  if (from_bytes != 0) throw InputError("the file is not valid UTF-16");
  return result.substr(0, result.size() - to_bytes);
}

/// mrcal's Python literal is YAML too, but for one string of bytes, which is not needed.
std::string without_bytes_literal(std::string_view text) {
  const std::size_t start = text.find("b'", text.find("'optimization_inputs'"));
  const std::size_t end = start == kNowhere ? kNowhere : text.find('\'', start + 2);
  if (end == kNowhere) return std::string(text);
  return std::string(text.substr(0, start)).append("null").append(text.substr(end + 1));
}

Node parse_utf8(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == kNowhere) throw InputError("the file is empty");
  if (text.find('\0') != kNowhere) throw InputError("the file is not text");
  if (text[start] == '<') return parse_xml(text.substr(start));
  if (text.find("'lensmodel'") != kNowhere) return parse_yaml(without_bytes_literal(text));
  if (text[start] != '{' && text[start] != '/') return parse_yaml(std::string(text));
  try {
    return parse_json(text);
  } catch (const InputError& json_error) {
    // YAML allows what people and old OpenCV put into JSON: "1.", "+1" and a last comma.
    try {
      return parse_yaml(std::string(text));
    } catch (const InputError&) {
      throw json_error;
    }
  }
}

}  // namespace

Node parse_document(std::string_view text) {
  if (text.size() > kMaxDocumentBytes) {
    throw InputError("the file is larger than " + std::to_string(kMaxDocumentBytes >> 20) + " MiB");
  }
  const bool is_utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  return is_utf16 ? parse_utf8(utf8_from_utf16(std::string(text))) : parse_utf8(text);
}

}  // namespace tagd
