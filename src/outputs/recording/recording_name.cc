#include "outputs/recording/recording_name.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>
#include <vector>

namespace tagd {
namespace {

constexpr std::size_t kDigits = 8;
constexpr std::size_t kMaxEventLetters = 16;

std::string short_event(const std::string& event) {
  std::string letters;
  for (const unsigned char byte : event) {
    if (std::isalnum(byte) != 0) letters += static_cast<char>(byte);
  }
  return letters.empty() ? "FRC" : letters.substr(0, kMaxEventLetters);
}

std::vector<std::string> words_of(std::string name) {
  std::ranges::replace(name, '.', '-');
  std::istringstream stream(name);
  std::vector<std::string> words;
  for (std::string word; std::getline(stream, word, '-');) words.push_back(word);
  return words;
}

/// 0 if it is none.
template <typename Number>
Number number_in(const std::string& word) {
  Number number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

}  // namespace

std::string to_string(const RecordingName& name) {
  const std::string digits = std::to_string(name.number);
  std::string text =
      "tagd-" + std::string(kDigits - std::min(digits.size(), kDigits), '0') + digits;
  if (const std::optional<Match>& match = name.match) {
    text += '.' + short_event(match->event) + '-' + std::string(type_name(match->type)) + '-' +
            std::to_string(match->number);
    if (match->replay > 1) text += "-replay-" + std::to_string(match->replay);
  }
  return text + ".mcap";
}

std::optional<RecordingName> parse_recording_name(const std::string& text) {
  const std::vector<std::string> words = words_of(text);
  if (words.size() < 3) return std::nullopt;
  RecordingName name = {number_in<std::uint32_t>(words[1])};
  if (words.size() >= 6) {
    name.match = {.event = words[2],
                  .type = match_type_named(words[3]),
                  .number = number_in<int>(words[4]),
                  .replay = words.size() == 8 ? number_in<int>(words[6]) : 0};
  }
  return to_string(name) == text ? std::optional(name) : std::nullopt;
}

}  // namespace tagd
