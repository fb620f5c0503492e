#include "formats/mcap/mcap_scanner.h"
#include "tests/support/recording_test.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
namespace fs = std::filesystem;

class DamagedRecordings : public RecordingTest {
 protected:
  std::string whole(int count) {
    std::vector<FrameRecord> frames;
    for (int number = 0; number < count; ++number) frames.push_back(frame(number, raw(pixels_)));
    return record(frames);
  }

  /// Where the pixels of that frame end.
  [[nodiscard]] std::size_t end_of(int number, const std::string& bytes) const {
    std::size_t end = 0;
    for (int i = 0; i <= number; ++i) end = bytes.find(pixels_, end) + pixels_.size();
    return end;
  }

  /// The same messages outside chunks, as the first release wrote them.
  std::string without_chunks(const std::string& bytes) {
    const InputFile file(folder_.write("chunked", bytes));
    std::string plain(kMcapMagic);
    McapScanner scanner(file);
    while (const std::optional<McapRecord> one = scanner.next()) {
      if (one->opcode == McapOpcode::kMessageIndex) continue;
      plain += one->records.empty() ? mcap_record(one->opcode, one->content) : one->records;
    }
    return plain;
  }

  std::string finished(const std::string& bytes) {
    const std::string path = folder_.write("kept/tagd-00000001.mcap", bytes);
    finish_cut_recordings(folder_.path("kept"), {});
    return fs::exists(path) ? read_file(path) : "";
  }

  static std::vector<std::int64_t> numbers_in(const Reading& reading) {
    std::vector<std::int64_t> numbers;
    for (const ReadFrame& one : reading.frames) numbers.push_back(one.index);
    return numbers;
  }
};

TEST_F(DamagedRecordings, CutAnywhereGiveEachWholeFrameAndNoError) {
  const std::string bytes = whole(2);
  for (std::size_t size = 1; size <= bytes.size(); ++size) {
    const Reading reading = read_bytes(bytes.substr(0, size));
    ASSERT_EQ(reading.frames.size(), (size >= end_of(0, bytes)) + (size >= end_of(1, bytes)));
    ASSERT_EQ(reading.errors.size(), reading.frames.empty() ? 1 : 0) << size;
  }
  for (const std::size_t size : {end_of(0, bytes), end_of(1, bytes) - 50}) {
    const Reading zeroed = read_bytes(bytes.substr(0, size) + std::string(4096, '\0'));
    EXPECT_EQ(zeroed.frames.size(), 1);
    EXPECT_THAT(zeroed.errors, IsEmpty());
  }
}

TEST_F(DamagedRecordings, AZeroedStretchIsReportedAndTheRestPlays) {
  for (std::string bytes : {whole(5), without_chunks(whole(5))}) {
    const Reading reading = read_bytes(bytes.replace(end_of(1, bytes), 150, 150, '\0'));
    EXPECT_THAT(numbers_in(reading), ElementsAre(0, 1, 3, 4));
    EXPECT_THAT(reading.errors, ElementsAre(HasSubstr("zeroed")));
  }
}

TEST_F(DamagedRecordings, ZerosAmongPixelsFailTheChecksum) {
  std::string bytes = whole(3);
  const Reading reading = read_bytes(bytes.replace(end_of(1, bytes) - 170, 8, 8, '\0'));
  EXPECT_THAT(numbers_in(reading), ElementsAre(0, 2));
  EXPECT_THAT(reading.errors, ElementsAre(HasSubstr("bytes are lost")));
}

TEST_F(DamagedRecordings, CutAnywhereAreFinishedAsIfTheyHadBeenClosed) {
  const std::array closed = {std::string(), whole(1), whole(2)};
  const std::string& bytes = closed[2];
  for (std::size_t size = 0; size <= bytes.size(); size += 7) {
    const int frames = (size >= end_of(0, bytes)) + (size >= end_of(1, bytes));
    ASSERT_EQ(finished(bytes.substr(0, size)), closed.at(frames)) << size;
  }
  EXPECT_EQ(finished(bytes.substr(0, end_of(1, bytes) - 9) + std::string(999, '\0')), closed[1]);
}

TEST_F(DamagedRecordings, FinishingKeepsWhatFollowsDamageAndTheNewsOfIt) {
  for (std::string bytes : {whole(5), without_chunks(whole(5))}) {
    bytes.resize(end_of(4, bytes) - 10);
    bytes = finished(bytes.replace(end_of(1, bytes), 150, 150, '\0'));
    EXPECT_TRUE(bytes.ends_with(kMcapMagic));
    const Reading reading = read_bytes(bytes);
    EXPECT_THAT(numbers_in(reading), ElementsAre(0, 1, 3));
    EXPECT_THAT(reading.errors, ElementsAre(HasSubstr("was damaged")));
  }
}

TEST_F(DamagedRecordings, OnlyTagdsOwnAreFinishedAndNoneThatIsBeingWritten) {
  const std::string cut = whole(2).substr(0, end_of(0, whole(2)));
  const std::string renamed = folder_.write("final.mcap", cut);
  Recorder recorder({folder_.path()});
  recorder.write(frame(0, raw(pixels_)));
  finish_cut_recordings(folder_.path(), {});
  EXPECT_EQ(read_file(renamed), cut);
  EXPECT_FALSE(read_file(folder_.path("tagd-00000001.mcap")).ends_with(kMcapMagic));
}

TEST_F(DamagedRecordings, TheSummaryMakesUpForTopicsThatWereLostAtTheStart) {
  std::string bytes = whole(4);
  const std::size_t count = end_of(0, bytes) - 100;
  const Reading reading = read_bytes(bytes.replace(100, count, count, '\0'));
  EXPECT_THAT(reading.errors, ElementsAre(HasSubstr("bytes are lost")));
  EXPECT_EQ(reading.frames.size(), 3);
}

}  // namespace
}  // namespace tagd
