#include "formats/mcap/bag.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "formats/file_format.h"
#include "formats/mcap/decompress.h"
#include "formats/mcap/mcap_reader.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

class McapBag : public Bag {
 public:
  explicit McapBag(InputFile file) : file_(std::move(file)), reader_(file_) {}

  std::optional<McapMessage> next() override { return reader_->next(); }

  [[nodiscard]] const McapMap* metadata(const std::string& name) const override {
    const auto found = reader_->metadata().find(name);
    return found == reader_->metadata().end() ? nullptr : &found->second;
  }

  [[nodiscard]] const McapMap* attachments() const override { return &reader_->attachments(); }

  void rewind() override { reader_.emplace(file_); }

  [[nodiscard]] double progress() const override {
    return static_cast<double>(reader_->position()) / static_cast<double>(file_.size_bytes());
  }

 private:
  InputFile file_;
  std::optional<McapReader> reader_;
};

/// Whoever has opened it can read on after it is gone.
class TemporaryFile {
 public:
  static constexpr std::int64_t kMaxBytes = std::int64_t{256} << 30;

  TemporaryFile() : path_(folder() + "/tagd-XXXXXX"), descriptor_(mkstemp(path_.data())) {
    if (descriptor_ < 0) throw_errno();
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    unlink(path_.c_str());
    close(descriptor_);
  }

  void append(std::string_view bytes) {
    size_bytes_ += std::ssize(bytes);
    if (size_bytes_ > kMaxBytes) throw InputError("it unpacks to more than 256 GiB");
    while (!bytes.empty()) {
      const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
      if (count < 0) throw_errno();
      bytes.remove_prefix(count);
    }
  }

  [[nodiscard]] fs::path path() const { return path_; }

 private:
  /// Not /tmp, which may be memory.
  static std::string folder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr ? chosen : "/var/tmp";
  }

  [[noreturn]] static void throw_errno() {
    const std::string cause = std::generic_category().message(errno);
    throw InputError("cannot unpack it into " + folder() + ": " + cause +
                     "; TMPDIR chooses another folder");
  }

  std::string path_;
  int descriptor_;
  std::int64_t size_bytes_ = 0;
};

std::unique_ptr<Bag> open_plain_bag(const fs::path& path) {
  InputFile file(path);
  if (detect_format(file) == FileFormat::kSqlite) return open_sqlite_bag(path);
  return std::make_unique<McapBag>(std::move(file));
}

}  // namespace

std::unique_ptr<Bag> open_bag(const fs::path& path) {
  const InputFile file(path);
  if (detect_format(file) != FileFormat::kZstd) return open_plain_bag(path);
  TemporaryFile unpacked;
  decompress_zstd_file(file, [&](std::string_view piece) { unpacked.append(piece); });
  return open_plain_bag(unpacked.path());
}

}  // namespace tagd
