// Finishes a recording that may be cut or damaged anywhere, as the daemon does at its start.

#include <fstream>

#include "base/bytes.h"
#include "formats/mcap/mcap_writer.h"
#include "tests/support/files.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tagd::TempFolder folder;
  const std::string path = folder.path("cut.mcap");
  const std::string_view bytes = tagd::as_text({data, size});
  if (!bytes.starts_with(tagd::McapWriter::preamble())) return 0;
  std::ofstream(path, std::ios::binary) << bytes;
  try {
    tagd::McapWriter::finish_cut_file(path);
  } catch (const tagd::Error&) {
    // The daemon logs it, and leaves the file.
  }
  return 0;
}
