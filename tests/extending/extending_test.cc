#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/expectations.h"
#include "tests/support/http_client.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Outcome run_extended(std::vector<std::string> arguments) {
  return Program(std::move(arguments), {.program = TAGD_EXTENDED}).wait();
}

TEST(Extending, TheNewSourceFeedsTheNewOutputWhichAlsoHearsOfCameras) {
  TempFolder folder;
  const std::string logbook = folder.write("seen.txt", "");
  const std::string settings = folder.write("tagd.yaml", R"(logbook: seen.txt
cameras:
  - {name: front, source: card, card_id: 7}
  - {name: rear, source: /dev/v4l/by-path/none})");
  Program program({"run", "--config=" + settings}, {.program = TAGD_EXTENDED});
  const auto is_noted = [&](const char* line) {
    return eventually([&] { return read_file(logbook).find(line) != std::string::npos; });
  };
  EXPECT_TRUE(is_noted("front sees tag 7\n") && is_noted("rear is down\n"));
  EXPECT_THAT(http_get(program.http_port(), "/metrics"),
              HasSubstr(R"(tagd_output_up{output="logbook"} 1)"));

  folder.write("tagd.yaml",
               "logbook: seen.txt\ncameras: [{name: front, source: card, card_id: 8}]");
  program.send(SIGHUP);
  EXPECT_TRUE(is_noted("front sees tag 8\n"));
  EXPECT_EQ(program.stop(SIGTERM).status, 0);
}

TEST(Extending, OneRowGivesTheFlagTheHelpTheRangeAndTheTable) {
  EXPECT_THAT(run_extended({"run", "--help"}).output,
              AllOf(HasSubstr("--card_id"), HasSubstr("Notes what the cameras see.")));
  EXPECT_THAT(
      run_extended({"help", "settings"}).output,
      HasSubstr(
          "| `card_id` | `--card_id` | The tag on the card. | 0 to 586 | `0` | the camera |"));
  EXPECT_THAT(run_extended({"run", "--source=card", "--card_id=600"}).log,
              HasSubstr("from 0 to 586"));
  EXPECT_THAT(run_extended({"run", "--card_id=1"}).log,
              HasSubstr("it applies only to a test card"));
}

TEST(Extending, ThePageQuotesTheExampleAsItIs) {
  const std::string page = read_file(TAGD_SOURCE_DIR "/docs/internals/extending.md");
  const std::string code = read_file(TAGD_SOURCE_DIR "/docs/example/card/card_source.cc") +
                           read_file(TAGD_SOURCE_DIR "/docs/example/logbook/logbook_output.cc");
  const std::string opening = "```cpp\n";
  int quotes = 0;
  for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos; ++quotes) {
    at += opening.size();
    EXPECT_THAT(code, HasSubstr(page.substr(at, page.find("```", at) - at)));
  }
  EXPECT_GE(quotes, 3);
}

}  // namespace

}  // namespace tagd
