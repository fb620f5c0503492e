#include <sqlite3.h>

#include "tests/support/recording_test.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

class SqliteBags : public RecordingTest {
 protected:
  /// The bytes of a database after these statements.
  static std::string database(const std::string& statements) {
    const TempFolder folder;
    sqlite3* opened = nullptr;
    sqlite3_open(folder.path("bag").c_str(), &opened);
    EXPECT_EQ(sqlite3_exec(opened, statements.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(opened);
    return read_file(folder.path("bag"));
  }
};

TEST_F(SqliteBags, PlayAsTheyAreAndCompressedAsAWhole) {
  const std::vector frames = {frame(0, raw(pixels_)), frame(1, raw(pixels_))};
  std::string statements =
      "CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);"
      "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);"
      "INSERT INTO topics VALUES(7, '/front/image', 'sensor_msgs/msg/Image', 'cdr');";
  for (const FrameRecord& one : frames) {
    statements += "INSERT INTO messages VALUES(NULL, 7, 5, x'";
    for (const std::uint8_t byte : as_bytes(one.messages[0].cdr))
      statements += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    statements += "');";
  }
  const std::string bag = database(statements);
  for (const std::string& bytes : {bag, zstd(bag)}) {
    const Reading reading = read_bytes(bytes);
    EXPECT_THAT(reading.errors, testing::IsEmpty());
    ASSERT_EQ(reading.frames.size(), 2);
    EXPECT_EQ(reading.frames[1].time, 1010ms);
    EXPECT_EQ(reading.frames[1].topic, "/front/image");
    EXPECT_EQ(as_text(reading.frames[1].bytes()), pixels_.substr(0, 64));
  }
  folder_.write("played/run.db3", bag);
  folder_.write("played/run.db3.zstd", zstd(bag));
  EXPECT_EQ(read_path(folder_.path("played")).frames.size(), 2);
  expect_refusal(bag.substr(0, bag.size() / 2), "SQLite cannot read it");
  expect_refusal(database("CREATE TABLE scouting(team)"), "no such table: topics");
}

}  // namespace
}  // namespace tagd
