#include "outputs/networktables/networktables.h"
#include "pipeline/output.h"

namespace tagd {
namespace {

class NetworkTablesOutput : public Output {
 public:
  NetworkTablesOutput(const NetworkTablesOptions& options, const RobotInputs& inputs)
      : tables_(options, inputs) {}

  void publish(const Publication& publication) override {
    tables_.publish(publication.report, publication.captured);
  }

  void note_cameras(const std::vector<CameraStatus>& cameras) override {
    tables_.note_cameras(cameras);
  }

  void close() override { tables_.close(kOutputClosingTime); }
  [[nodiscard]] OutputStatus status() const override { return tables_.status(); }

 private:
  NetworkTables tables_;
};

}  // namespace

std::unique_ptr<Output> make_networktables_output(const NetworkTablesOptions& options,
                                                  const RobotInputs& inputs) {
  return std::make_unique<NetworkTablesOutput>(options, inputs);
}

}  // namespace tagd
