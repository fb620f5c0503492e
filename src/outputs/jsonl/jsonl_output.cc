#include "outputs/jsonl/jsonl_output.h"

#include "formats/file_format.h"
#include "outputs/jsonl/line_writer.h"
#include "pipeline/output_worker.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// Beside a live camera, it goes on trying whatever fails. Without one, it is essential.
class JsonlOutput : public Output {
 public:
  explicit JsonlOutput(const Settings& settings) : path_(settings.values[kJsonl.file]) {
    if (!settings.has_live_camera()) file_.emplace(path_);
  }

  void publish(const Publication& publication) override {
    if (publication.may_wait) {
      worker_.push_when_free(QueuedLine(publication.json()), publication.stop);
    } else {
      worker_.push_over_oldest(QueuedLine(publication.json()));
    }
  }

  void notify(const Event& event) override {
    if (const auto* applied = std::get_if<SettingsApplied>(&event)) {
      is_essential_ = !applied->settings.has_live_camera();
    }
  }

  void close() override { worker_.close(); }

  [[nodiscard]] std::optional<OutputStatus> status() const override {
    OutputStatus status = worker_.status();
    status.is_essential = is_essential_;
    return status;
  }

 private:
  void write(QueuedLine& line, const std::stop_token& stop) {
    if (!file_) file_.emplace(path_);
    file_->write(std::move(line), stop);
    if (file_->is_abandoned()) throw Error("nothing reads the results, so the last ones are lost");
  }

  const std::string path_;
  std::atomic<bool> is_essential_ = false;
  std::optional<LineWriter> file_;  ///< For the worker's calls, which come one at a time.
  OutputWorker<QueuedLine> worker_{
      "jsonl", kMaxQueuedLines, std::bind_front(&JsonlOutput::write, this),
      [this](QueuedLine& line) { return file_ && file_->try_write(line); }};
};

Outputs open_file(const Settings& settings, RobotInputLog& /*inputs*/) {
  if (settings.values[kJsonl.file].empty()) return {};
  return {std::make_shared<JsonlOutput>(settings)};
}

/// The file is emptied, so two names swapped by mistake must not cost an input.
void spare_the_inputs(Settings& settings) {
  const fs::path& path = settings.values[kJsonl.file];
  if (has_media_extension(path) || settings.reads(path)) {
    settings.values.fail(kJsonl.file,
                         path.string() + " is the name of an image, a video or another input");
  }
}

}  // namespace

ValueType<fs::path> a_results_file() {
  const ValueType<fs::path> file = a_path_or_off("a file, - for standard output");
  return {file.range, [file](const RawValue& value) {
            return value.text() == LineWriter::kStandardOutput ? fs::path(value.text())
                                                               : file.parse(value);
          }};
}

const JsonlTable kJsonl;

OutputKind jsonl_output() {
  return {.rows = kJsonl.rows, .open = open_file, .complete = spare_the_inputs};
}

}  // namespace tagd
