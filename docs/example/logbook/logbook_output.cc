#include <fstream>

#include "pipeline/output_worker.h"

// An output for `logbook: FILE`: a line for each tag, for each change of a camera, and for a match.

namespace tagd {
namespace {

struct LogbookTable : SettingTable {
  Setting<std::filesystem::path> file = row("logbook", a_path_or_off("a file"), kUnset,
                                            Restart::kOutput, "Notes what the cameras see.");
};

const LogbookTable kLogbook;

class Logbook : public Output {
 public:
  explicit Logbook(const std::filesystem::path& path) : file_(path, std::ios::app) {}

  void publish(const Publication& publication) override {
    for (const Detection& tag : publication.report.result.detections) {
      worker_.push_over_oldest(publication.report.source + " sees tag " + std::to_string(tag.id));
    }
  }

  void notify(const Event& event) override {
    if (const auto* changed = std::get_if<CameraChanged>(&event)) {
      const CameraStatus& camera = changed->camera;
      worker_.push_over_oldest(camera.name + " is " + std::string(state_name(camera.state)));
    }
    if (std::holds_alternative<MatchBegan>(event)) worker_.push_over_oldest("the match began");
  }

  void close() override { worker_.close(); }
  [[nodiscard]] std::optional<OutputStatus> status() const override { return worker_.status(); }

 private:
  void write(const std::string& line, const std::stop_token& /*stop*/) {
    if (!(file_ << line << '\n').flush()) throw Error("cannot write the logbook");
  }

  std::ofstream file_;
  OutputWorker<std::string> worker_{"logbook", 256, std::bind_front(&Logbook::write, this)};
};

Outputs open_logbook(const Settings& settings, RobotInputLog& /*inputs*/) {
  const std::filesystem::path& path = settings.values[kLogbook.file];
  if (path.empty()) return {};
  return {std::make_shared<Logbook>(path)};
}

}  // namespace

OutputKind logbook_output() { return {.rows = kLogbook.rows, .open = open_logbook}; }

}  // namespace tagd
