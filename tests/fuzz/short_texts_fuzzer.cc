// Each input is tried as an address, a file's name, a time, a source with a password, and the start
// of a file.

#include "base/host_port.h"
#include "base/secrets.h"
#include "formats/file_format.h"
#include "outputs/recording/recording_name.h"
#include "service/review/export/clock_text.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"

void tagd::fuzz(std::string_view input) {
  const std::string text(input);
  if (HostPort place; accepts([&] { place = parse_host_port(text, 80); }))
    require(accepts([&] { require(parse_host_port(to_string(place)) == place); }));
  if (const auto name = parse_recording_name(text)) require(to_string(*name) == text);
  if (const auto time_us = parse_clock_text(text)) clock_text(*time_us);
  without_secrets(text);

  static TempFolder folder;
  const FileFormat format = detect_format(input);
  is_container_truncated(InputFile(folder.write("video", input)), format);
}
