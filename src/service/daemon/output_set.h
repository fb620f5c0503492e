#pragma once

#include <map>

#include "base/guarded.h"
#include "base/log.h"
#include "pipeline/output.h"

namespace tagd {

/// All outputs that the settings ask for. One thread applies, reports and closes, while any may do
/// the rest.
class OutputSet {
 public:
  /// What robots send back goes to the log, which must outlive the set.
  explicit OutputSet(RobotInputLog& inputs) : inputs_(inputs) {}
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;
  ~OutputSet() { close(); }  // Their threads may be calling back.

  /// Keeps each output that no changed row restarts. The rows in `asked` count as changed. If it
  /// throws Error, nothing has changed.
  void apply(const Settings& settings, const Rows& asked = {});

  void publish(const Publication& publication) const;
  void notify(const Event& event) const;
  [[nodiscard]] std::vector<Route> routes() const;
  [[nodiscard]] std::vector<OutputStatus> status() const;
  [[nodiscard]] bool feeds_a_robot() const;

  /// Logs what has gone wrong, or right again, since the last call. The first time that it sees an
  /// essential output fail, it throws Error instead, if it may.
  void report_news(bool may_throw);

  void close();

 private:
  struct Entry {
    const OutputKind* kind;
    std::shared_ptr<Output> output;
  };
  using Entries = std::vector<Entry>;

  /// What has been logged about an output.
  struct News {
    LimitedLog log;
    std::string problem = {};
    std::int64_t dropped = 0;
  };

  RobotInputLog& inputs_;
  std::optional<SettingValues> applied_;
  std::map<std::string, News> news_;

  /// Replaced, never changed.
  Guarded<std::shared_ptr<const Entries>> entries_{std::make_shared<Entries>()};
};

}  // namespace tagd
