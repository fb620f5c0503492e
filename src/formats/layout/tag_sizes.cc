#include <locale>
#include <sstream>

#include "base/document/document.h"
#include "base/text.h"
#include "pose/checks.h"
#include "tagd/layout.h"

namespace tagd {
namespace {

/// One of METRES, FAMILY=METRES, ID=METRES and FAMILY:ID=METRES.
TagSize parse_tag_size(std::string_view text) {
  const auto malformed = [&] {
    return InputError(std::string("'").append(text) +
                      "' is not METRES, FAMILY=METRES, ID=METRES or FAMILY:ID=METRES");
  };
  const std::size_t equals = text.find('=');
  const bool is_for_all = equals == std::string_view::npos;
  const std::optional<double> size_m = parse_number(is_for_all ? text : text.substr(equals + 1));
  if (!size_m) throw malformed();
  TagSize size = {.size_m = *size_m};
  if (is_for_all) return size;

  std::string_view tags = text.substr(0, equals);
  if (!tags.empty() && std::isalpha(tags.front(), std::locale::classic())) {
    const std::size_t colon = tags.find(':');
    size.family = parse_family(tags.substr(0, colon));
    if (colon == std::string_view::npos) return size;
    tags.remove_prefix(colon + 1);
  }
  size.id = parse_integer<int>(tags);
  if (!size.id || *size.id < 0) throw malformed();
  return size;
}

}  // namespace

std::vector<TagSize> parse_tag_sizes(std::string_view text) {
  constexpr std::size_t kMaxBytes = 65536;
  if (text.size() > kMaxBytes) throw InputError("the list of tag sizes is longer than 64 KiB");
  std::vector<TagSize> sizes;
  std::istringstream list{std::string(text)};
  for (std::string item; std::getline(list >> std::ws, item, ',');) {
    sizes.push_back(parse_tag_size(item));
  }
  check_tag_sizes(sizes);
  return sizes;
}

}  // namespace tagd
