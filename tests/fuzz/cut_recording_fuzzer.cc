// Finishes a recording that may be cut or damaged anywhere, as the daemon does at its start.

#include "formats/mcap/mcap_writer.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"

void tagd::fuzz(std::string_view input) {
  static TempFolder folder;
  if (!input.starts_with(McapWriter::preamble())) return;
  accepts<Error>([&] { McapWriter::finish_cut_file(folder.write("cut.mcap", input)); });
}
