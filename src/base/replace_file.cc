#include "base/replace_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

namespace tagd {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void replace_file(const fs::path& path, std::string_view bytes) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path draft = target.string() + '.' + std::to_string(getpid()) + ".part";
  std::remove(draft.c_str());  // An earlier boot may have had the same process number.
  const File file(std::fopen(draft.c_str(), "wbxe"), std::fclose);
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    throw std::system_error(error, std::generic_category());
  }
  sync_folder(target.parent_path());
}

void sync_folder(const fs::path& folder) {
  const File opened(std::fopen(folder.c_str(), "re"), std::fclose);
  if (opened) fsync(fileno(opened.get()));
}

}  // namespace tagd
