#include "base/replace_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "base/owned_file.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

void check(bool is_done) {
  if (!is_done) throw std::system_error(errno, std::generic_category());
}

}  // namespace

void write_all(std::string_view bytes, std::FILE* file) {
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size());
}

void replace_file(const fs::path& path, std::string_view bytes) {
  replace_file(path, [bytes](std::FILE* draft) { write_all(bytes, draft); });
}

void replace_file(const fs::path& path, const std::function<void(std::FILE*)>& write) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft = target.string() + '.' + std::to_string(getpid()) + ".part";
  std::remove(draft.c_str());  // An earlier boot may have had the same process number.
  const OwnedFile file(std::fopen(draft.c_str(), "wbxe"));
  try {
    check(file != nullptr);
    write(file.get());
    check(std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0 &&
          std::rename(draft.c_str(), target.c_str()) == 0);
  } catch (...) {
    std::remove(draft.c_str());
    throw;
  }
  sync_folder(target.parent_path());
}

void sync_folder(const fs::path& folder) {
  const OwnedFile opened(std::fopen(folder.c_str(), "re"));
  if (opened) fsync(fileno(opened.get()));
}

}  // namespace tagd
