#include "base/document/document_file.h"

#include <array>
#include <fstream>

#include "base/document/document.h"
#include "base/errno_error.h"

namespace tagd {

std::string read_document(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 16384> chunk;
  while (file && text.size() <= kMaxDocumentBytes) {
    file.read(chunk.data(), chunk.size());
    text.append(chunk.data(), file.gcount());
  }
  if (!file && !file.eof()) throw_errno();
  return text;
}

}  // namespace tagd
