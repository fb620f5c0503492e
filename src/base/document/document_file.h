#pragma once

#include <filesystem>
#include <string>

#include "tagd/error.h"

namespace tagd {

/// The bytes of a file, but only a few more than kMaxDocumentBytes. Throws InputError.
std::string read_document(const std::filesystem::path& path);

/// Parses a file, and puts its path before each error and each of the result's warnings.
template <typename Parse>
auto parse_file(const std::filesystem::path& path, Parse parse) {
  const std::string prefix = path.string() + ": ";
  try {
    auto result = parse(read_document(path));
    for (std::string& warning : result.warnings) warning.insert(0, prefix);
    return result;
  } catch (const InputError& error) {
    throw InputError(prefix + error.what());
  }
}

}  // namespace tagd
