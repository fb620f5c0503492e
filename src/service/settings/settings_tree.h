#pragma once

#include "base/json_message.h"
#include "service/settings/settings_text.h"

// Settings as the set-up page sees them: the file's keys, in JSON. Each single value is a text, and
// `cameras` is a list of maps. What fails throws InputError.

namespace tagd {

/// In order, since a camera's controls are set in theirs.
using Tree = nlohmann::ordered_json;

inline constexpr std::size_t kMaxTreeBytes = 4 << 20;  ///< With the files that it carries.
inline constexpr int kMaxTreeValues = 10'000;

/// Any JSON object within those limits. Numbers and switches become texts.
Tree parse_tree(std::string_view json);

/// Puts parsed settings into that shape.
Tree as_settings(Tree tree);

Tree tree_of_yaml(const std::string& yaml);
std::string yaml_of(const Tree& settings);

/// Null if it is missing, or `map` is not one.
const Tree& value_at(const Tree& map, std::string_view key);

/// Empty if it is missing, or not a text.
std::string text_at(const Tree& map, std::string_view key);

/// For anyone to see: the address of a stream may hold a password.
Tree without_logins(Tree settings);

/// As a merge patch (RFC 7396): maps change key by key, and lists as a whole.
Tree changes_between(const Tree& from, const Tree& to);

/// Such as "cameras" and "poses.layout".
std::vector<std::string> keys_that_differ(const Tree& one, const Tree& other);

/// `text` is the file's own, and `in_file` its tree. The changes were made without its logins.
SettingsText with_changes(SettingsText text, const Tree& in_file, const Tree& changes);

}  // namespace tagd
