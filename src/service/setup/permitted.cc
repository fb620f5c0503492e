#include "service/setup/permitted.h"

#include <regex.h>

#include <algorithm>

#include "service/setup/named_files.h"

namespace tagd {
namespace {

/// A new key is closed to the page until it is listed here.
const Names kOpenKeys = {"cameras", "detector", "poses",  "networktables", "ros2",
                         "mavlink", "udp",      "record", "log_level"};

constexpr std::size_t kMaxDeviceBytes = 255;

constexpr const char* kCameraPattern =
    "^(/dev/video[0-9]+|/dev/v4l/by-(path|id)/[[:alnum:]_][^/]*|argus:[0-9]+|ros2:[/[:alnum:]_]+)$";
constexpr const char* kLinkPattern =
    "^(off|udp:.*|serial:/dev/(tty[A-Z]+[0-9]+|serial/by-(path|id)/[[:alnum:]_][^/]*):[0-9]+)?$";

/// POSIX's expressions, since <regex> is slow to compile. They see nothing after a zero byte.
bool fits_pattern(const std::string& text, const char* pattern) {
  if (text.size() > kMaxDeviceBytes || text.find('\0') != std::string::npos) return false;
  regex_t compiled = {};
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) return false;
  const bool fits = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return fits;
}

void check_sources(const Tree& asked, const Tree& in_file) {
  const Tree& listed = in_file["cameras"];
  for (const Tree& camera : asked["cameras"]) {
    const std::string source = text_at(camera, "source");
    const auto has_it = [&](const Tree& any) { return text_at(any, "source") == source; };
    if (std::any_of(listed.begin(), listed.end(), has_it) || fits_pattern(source, kCameraPattern))
      continue;
    throw InputError("the source '" + source +
                     "' is not a camera; only the settings file can name a pipeline or a file");
  }
}

void check_paths(const Tree& asked, const Tree& in_force, const Tree& in_file) {
  std::vector<std::string> known = paths_in(in_force);
  std::ranges::move(paths_in(in_file), std::back_inserter(known));
  for (const std::string& path : paths_in(asked)) {
    if (std::ranges::count(known, path) > 0) continue;
    throw InputError("'" + path + "' is not built in, and the page cannot name a file; upload it");
  }
}

void keep_as_in_file(Tree& map, const Tree& in_file, const std::string& key,
                     const std::string& name, std::vector<std::string>& notes) {
  const Tree& kept = value_at(in_file, key);
  if (map.contains(key) && map[key] != kept && key != "version")
    notes.push_back(name + " stays as this machine's settings file has it");
  if (!kept.is_null()) {
    map[key] = kept;
  } else if (map.is_object()) {
    map.erase(key);
  }
}

}  // namespace

Permitted permitted(const Tree& asked, const Tree& in_force, const Tree& in_file) {
  check_sources(asked, in_file);
  check_paths(asked, in_force, in_file);

  Tree settings = asked;
  std::vector<std::string> notes;
  for (const Tree* tree : {&asked, &in_file}) {
    for (const auto& entry : tree->items()) {
      if (std::ranges::count(kOpenKeys, entry.key()) == 0)
        keep_as_in_file(settings, in_file, entry.key(), entry.key(), notes);
    }
  }

  const Tree& record = value_at(in_file, "record");
  if (record.contains("folder") && value_at(settings, "record").is_object()) {
    keep_as_in_file(settings["record"], record, "folder", "record's folder", notes);
  } else {
    keep_as_in_file(settings, in_file, "record", "record", notes);
  }

  const std::string link = text_at(value_at(settings, "mavlink"), "link");
  if (!fits_pattern(link, kLinkPattern)) {
    keep_as_in_file(settings["mavlink"], value_at(in_file, "mavlink"), "link", "mavlink's link",
                    notes);
  }
  return {std::move(settings), std::move(notes)};
}

}  // namespace tagd
