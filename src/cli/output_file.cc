#include "cli/output_file.h"

#include <gflags/gflags.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "cli/command.h"

DEFINE_string(output, "", "The file to write.");
DEFINE_bool(overwrite, false, "Replace that file if it exists.");

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// Returns errno, or 0.
int write_durably(const fs::path& path, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wbxe");
  if (file == nullptr) return errno;
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                          std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  const int error = is_written ? 0 : errno;
  return std::fclose(file) != 0 && is_written ? errno : error;
}

}  // namespace

OutputFile OutputFile::from_flags(const fs::path& usual) {
  return {FLAGS_output.empty() ? usual : fs::path(FLAGS_output), FLAGS_overwrite};
}

OutputFile::OutputFile(fs::path path, bool may_replace)
    : path_(std::move(path)), may_replace_(may_replace) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw UsageError(path_.string() + " is not a plain file");
  }
  if (fs::exists(status) && !may_replace_) {
    throw UsageError(path_.string() + " exists; give another --output, or --overwrite");
  }
  if (access((fs::absolute(path_).parent_path() / "").c_str(), W_OK) != 0) {
    throw UsageError("cannot write " + path_.string() + ": " + std::strerror(errno));
  }
}

void OutputFile::write(std::string_view bytes) const {
  const fs::path target = fs::weakly_canonical(path_);  // A link keeps pointing to it.
  const fs::path draft = target.string() + '.' + std::to_string(getpid()) + ".part";
  int error = write_durably(draft, bytes);
  if (error == 0 && !may_replace_ && access(target.c_str(), F_OK) == 0) error = EEXIST;
  if (error == 0 && std::rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return;
  std::remove(draft.c_str());
  throw Error("cannot write " + path_.string() + ": " + std::strerror(error));
}

}  // namespace tagd
