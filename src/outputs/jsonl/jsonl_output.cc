#include <optional>

#include "outputs/jsonl/line_writer.h"
#include "pipeline/output.h"
#include "pipeline/output_worker.h"

namespace tagd {
namespace {

class JsonlOutput : public Output {
 public:
  JsonlOutput(std::string path, bool must_open) : path_(std::move(path)) {
    if (must_open) file_.emplace(path_);
  }

  void publish(const Publication& publication) override {
    if (publication.may_wait) {
      worker_.push_when_free(JsonLine(publication.json()), publication.stop);
    } else {
      worker_.push_over_oldest(JsonLine(publication.json()));
    }
  }

  void close() override { worker_.close(); }
  [[nodiscard]] OutputStatus status() const override { return worker_.status(); }

 private:
  void write(JsonLine& line, const std::stop_token& stop) {
    if (!file_) file_.emplace(path_);
    file_->publish(std::move(line), stop);
    if (file_->is_abandoned()) throw Error("nothing reads the results, so the last ones are lost");
  }

  std::string path_;
  std::optional<JsonLinesOutput> file_;
  OutputWorker<JsonLine> worker_{
      kJsonlOutputName, kMaxQueuedReports, std::bind_front(&JsonlOutput::write, this),
      [this](JsonLine& line) { return file_ && file_->try_publish(line); }};
};

}  // namespace

std::unique_ptr<Output> make_jsonl_output(const std::string& path, bool must_open) {
  return std::make_unique<JsonlOutput>(path, must_open);
}

}  // namespace tagd
