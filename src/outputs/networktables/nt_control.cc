#include "outputs/networktables/nt_control.h"

#include "base/json_message.h"
#include "tagd/error.h"

namespace tagd {

NtControl parse_nt_control(std::string_view text) {
  using Json = nlohmann::json;
  const Json entries = parse_json_message(text);
  if (!entries.is_array()) throw InputError("the message is not a list");
  NtControl control;
  for (const Json& entry : entries) {
    const Json& method = member(entry, "method");
    if (method.is_string() && method != "announce" && method != "unannounce") continue;
    const Json& name = member(member(entry, "params"), "name");
    const Json& id = member(member(entry, "params"), "id");
    if (method.is_string() && name.is_string() && id.is_number_integer()) {
      control.announcements.push_back(
          {name.get<std::string>(), id.get<std::int64_t>(), method == "announce"});
    } else {
      ++control.malformed_entries;
    }
  }
  return control;
}

}  // namespace tagd
