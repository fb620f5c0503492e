#include <sqlite3.h>

#include <algorithm>

#include "formats/mcap/bag.h"

namespace tagd {
namespace {

class SqliteBag : public Bag {
 public:
  explicit SqliteBag(const std::filesystem::path& path) {
    sqlite3* database = nullptr;
    // A relative name could be taken for an address.
    const int status =
        sqlite3_open_v2(absolute(path).c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
    database_.reset(database);
    check(status);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, kMaxMcapRecordBytes);
    // A view could stand in for a table, and run for ever.
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    read_topics();
    const Query last = ask("SELECT max(rowid) FROM messages");
    if (step(last)) last_row_ = std::max(sqlite3_column_double(last.get(), 0), 1.0);
    SqliteBag::rewind();
  }

  void rewind() override {
    messages_ = ask("SELECT rowid, topic_id, timestamp, data FROM messages ORDER BY rowid");
  }

  std::optional<McapMessage> next() override {
    if (messages_ && !step(messages_)) messages_.reset();  // Another step would start again.
    if (!messages_) return std::nullopt;
    row_ = sqlite3_column_double(messages_.get(), 0);
    const auto channel = channels_.find(sqlite3_column_int64(messages_.get(), 1));
    if (channel == channels_.end()) throw InputError("a message has no topic");
    const auto time_ns = static_cast<std::uint64_t>(sqlite3_column_int64(messages_.get(), 2));
    return McapMessage{&channel->second, 0, time_ns, bytes_of(messages_, 3)};
  }

  [[nodiscard]] double progress() const override { return std::clamp(row_ / last_row_, 0.0, 1.0); }

 private:
  struct Close {
    void operator()(sqlite3* database) const { sqlite3_close(database); }
    void operator()(sqlite3_stmt* query) const { sqlite3_finalize(query); }
  };
  using Query = std::unique_ptr<sqlite3_stmt, Close>;

  void read_topics() {
    const Query topics = ask("SELECT id, name, type, serialization_format FROM topics");
    for (std::uint64_t declared_bytes = 0; step(topics);) {
      const auto text = [&](int column) { return std::string(bytes_of(topics, column)); };
      McapChannel& channel = channels_[sqlite3_column_int64(topics.get(), 0)];
      channel = {text(1), text(2), text(3), {}};
      declared_bytes +=
          sizeof channel + channel.topic.size() + channel.type.size() + channel.encoding.size();
      if (declared_bytes > kMaxMcapDeclarationBytes)
        throw InputError("it declares too many channels");
    }
  }

  Query ask(const char* text) {
    sqlite3_stmt* query = nullptr;
    check(sqlite3_prepare_v2(database_.get(), text, -1, &query, nullptr));
    return Query(query);
  }

  /// False after the last row.
  bool step(const Query& query) { return check(sqlite3_step(query.get())) == SQLITE_ROW; }

  static std::string_view bytes_of(const Query& query, int column) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(query.get(), column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(query.get(), column))};
  }

  int check(int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
    throw InputError(std::string("SQLite cannot read it as a ROS 2 bag: ") +
                     sqlite3_errmsg(database_.get()));
  }

  std::unique_ptr<sqlite3, Close> database_;
  std::map<std::int64_t, McapChannel> channels_;
  Query messages_;
  double row_ = 0;
  double last_row_ = 1;
};

}  // namespace

std::unique_ptr<Bag> open_sqlite_bag(const std::filesystem::path& path) {
  return std::make_unique<SqliteBag>(path);
}

}  // namespace tagd
