#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "outputs/jsonl/line_writer.h"
#include "tagd/error.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string text_of(int size_bytes) { return std::string(size_bytes, 'a'); }

TEST(LineWriter, ReplacesTheFileAndWritesEachLineAtOnce) {
  TempFolder folder;
  const std::string path = folder.write("out.jsonl", std::string(100'000, 'x'));
  LineWriter output(path);
  output.write(QueuedLine(text_of(85100)));
  output.write(QueuedLine(text_of(100)));
  EXPECT_EQ(read_file(path), text_of(85100) + '\n' + text_of(100) + '\n');
}

TEST(LineWriter, GoesOnFromTheStartOfAFileThatWasEmptied) {
  const TempFolder folder;
  LineWriter output(folder.path("out"));
  output.write(QueuedLine("old"));
  std::filesystem::resize_file(folder.path("out"), 0);
  output.write(QueuedLine("new"));
  EXPECT_EQ(read_file(folder.path("out")), "new\n");
}

TEST(LineWriter, NamesTheFileAndTheCauseOfAFailure) {
  EXPECT_THAT([] { LineWriter(TempFolder().path("no/out")); },
              ThrowsMessage<Error>(HasSubstr("no/out: No such file")));
  EXPECT_THAT([] { LineWriter("/dev/full").write(QueuedLine(text_of(100))); },
              ThrowsMessage<Error>(HasSubstr("/dev/full: No space left")));
}

TEST(LineWriter, APipeTakesWhatFitsAtOnceAndTheRestLater) {
  const TempFolder folder;
  QueuedLine small(text_of(270));
  EXPECT_FALSE(LineWriter(folder.path("file")).try_write(small));

  const std::string path = folder.path("pipe");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int reader = open(path.c_str(), O_RDWR | O_CLOEXEC);
  const auto drain = [&] {
    std::string bytes(1 << 20, 0);
    return bytes.substr(0, read(reader, bytes.data(), bytes.size()));
  };
  fcntl(reader, F_SETPIPE_SZ, 1 << 16);
  LineWriter output(path);
  QueuedLine large(text_of(85100));
  EXPECT_TRUE(output.try_write(small));
  EXPECT_FALSE(output.try_write(large));
  const std::string start = drain();
  output.write(large);
  EXPECT_EQ(start + drain(), small.text + large.text);
  close(reader);
}

TEST(LineWriter, AStopEndsTheWaitForAStuckReader) {
  const TempFolder folder;
  const std::string path = folder.path("pipe");
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const int reader = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  LineWriter output(path);
  std::stop_source stop;
  stop.request_stop();
  output.write(QueuedLine(text_of(270)), stop.get_token());
  EXPECT_FALSE(output.is_abandoned());
  output.write(QueuedLine(text_of(3400100)), stop.get_token());
  EXPECT_TRUE(output.is_abandoned());
  close(reader);
}

}  // namespace
}  // namespace tagd
