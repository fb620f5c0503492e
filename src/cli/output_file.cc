#include "cli/output_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/replace_file.h"
#include "cli/command.h"

namespace tagd {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path, bool may_replace)
    : path_(std::move(path)), may_replace_(may_replace) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw UsageError(path_.string() + " is not a plain file");
  }
  if (fs::exists(status) && !may_replace_) {
    throw UsageError(path_.string() + " exists; give another --out, or --overwrite");
  }
  if (access((fs::absolute(path_).parent_path() / "").c_str(), W_OK) != 0) {
    throw UsageError("cannot write " + path_.string() + ": " + std::strerror(errno));
  }
}

void OutputFile::write(std::string_view bytes) const {
  write([bytes](std::FILE* draft) { write_all(bytes, draft); });
}

void OutputFile::write(const std::function<void(std::FILE*)>& fill) const try {
  if (!may_replace_ && fs::exists(path_)) throw std::system_error(EEXIST, std::generic_category());
  replace_file(path_, fill);
} catch (const std::system_error& error) {
  throw Error("cannot write " + path_.string() + ": " + error.code().message());
}

}  // namespace tagd
