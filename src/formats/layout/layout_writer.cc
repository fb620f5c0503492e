#include <span>

#include "base/document/json_writer.h"
#include "pose/checks.h"
#include "tagd/layout.h"

namespace tagd {
namespace {

/// Each letter is the key of one number.
void write_object(JsonWriter& json, std::string_view letters, std::span<const double> numbers) {
  json.open('{');
  for (std::size_t i = 0; i < numbers.size(); ++i) json.key(letters.substr(i, 1)).exact(numbers[i]);
  json.close('}');
}

void write_tag(JsonWriter& json, const LayoutTag& tag) {
  json.open('{').key("ID").integer(tag.id);
  if (tag.family) json.key("family").text(family_name(*tag.family));
  if (tag.size_m) json.key("size_m").exact(*tag.size_m);
  json.key("pose").open('{');
  write_object(json.key("translation"), "xyz", tag.pose.translation_m);
  write_object(json.key("rotation").open('{').key("quaternion"), "WXYZ", tag.pose.rotation);
  json.close('}').close('}').close('}');
}

/// Apart from the tags, since WPILib's Java refuses an unknown key within one.
void write_sigmas(JsonWriter& json, std::span<const LayoutTag> tags) {
  if (std::ranges::none_of(tags, [](const LayoutTag& tag) { return tag.sigma.has_value(); }))
    return;
  json.key("sigmas").open('[');
  for (const LayoutTag& tag : tags) {
    if (!tag.sigma) continue;
    json.open('{').key("ID").integer(tag.id);
    if (tag.family) json.key("family").text(family_name(*tag.family));
    json.key("sigma_m").exact(tag.sigma->shift_m).key("sigma_deg").exact(tag.sigma->turn_deg);
    json.close('}');
  }
  json.close(']');
}

}  // namespace

std::string to_json(const Layout& layout) {
  check_layout(layout);
  JsonWriter json;
  json.open('{').key("field").open('{');
  json.key("length").exact(layout.length_m).key("width").exact(layout.width_m).close('}');
  json.key("tags").open('[');
  for (const LayoutTag& tag : layout.tags) write_tag(json, tag);
  write_sigmas(json.close(']'), layout.tags);
  return json.close('}').take() + '\n';
}

}  // namespace tagd
