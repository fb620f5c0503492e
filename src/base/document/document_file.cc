#include "base/document/document_file.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/document/document.h"

namespace tagd {

std::string read_document(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 16384> chunk;
  while (file && text.size() <= kMaxDocumentBytes) {
    file.read(chunk.data(), chunk.size());
    text.append(chunk.data(), file.gcount());
  }
  if (!file && !file.eof()) throw InputError(std::generic_category().message(errno));
  return text;
}

}  // namespace tagd
