#include <gmock/gmock.h>

#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Usage, EachCommandHasItsOwnHelp) {
  EXPECT_THAT(run_tagd({"--help"}).output, AllOf(HasSubstr("detect"), HasSubstr("run")));
  EXPECT_THAT(run_tagd({"detect", "--help"}).output,
              AllOf(HasSubstr("--annotate"), HasSubstr("--family"), Not(HasSubstr("--source"))));
  const Outcome run = run_tagd({"run", "-h"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run_tagd({"help", "run"}).output, run.output);
  EXPECT_THAT(run.output, AllOf(HasSubstr("--source"), Not(HasSubstr("--annotate"))));
  for (const Family family : all_families()) {
    EXPECT_THAT(run.output, HasSubstr(std::string(family_name(family))));
  }
}

TEST(Usage, TellsItsVersion) {
  EXPECT_THAT(run_tagd({"--version"}).output,
              testing::MatchesRegex("tagd [0-9.]+\n"
                                    "commit: ([0-9a-f]{12}|unknown)\n"
                                    "CUDA: (none|[0-9.]+)\n"
                                    "architectures: (none|[a-z][-a-z0-9_ ]+)\n"));
}

TEST(Usage, AMistakeGetsOneMessageThatNamesIt) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{}, "no command"},
      {{"find"}, "unknown command 'find'"},
      {{"help", "find"}, "unknown command 'find'"},
      {{"detect"}, "no input"},
      {{"detect", "a", "--colour"}, "unknown flag --colour"},
      {{"detect", "a", "--loop"}, "unknown flag --loop"},
      {{"detect", "a", "--flagfile=a"}, "unknown flag --flagfile"},
      {{"detect", "a", "--family=tag36h11,tag99"}, "--family: 'tag99' is not one of"},
      {{"detect", "a", "--family="}, "--family needs a value"},
      {{"detect", "a", "--annotate", "--mode=fast"}, "--annotate needs a value"},
      {{"detect", "a", "--mode=quick"}, "--mode: 'quick' is not one of best, fast"},
      {{"detect", "a", "--backend=gpu"}, "--backend: 'gpu'"},
      {{"detect", "a", "--gpu_wait=poll"}, "--gpu_wait: 'poll'"},
      {{"detect", "a", "--log_level=loud"}, "--log_level: 'loud'"},
      {{"detect", "a", "--decimate=1.5"}, "--decimate: '1.5'"},
      {{"detect", "a", "--decimate=0"}, "decimate"},
      {{"detect", "a", "--max_hamming=4"}, "max_hamming"},
      {{"detect", "a", "--ids=1,9-3"}, "'9-3'"},
      {{"detect", "a", "--ids=1x"}, "'1x'"},
      {{"detect", "a", "--ids=580-590"}, "ids is 587"},
      {{"detect", "a", "--threads=0"}, "threads"},
      {{"detect", "a", "--repeat=0"}, "--repeat: '0'"},
      {{"review"}, "no input"},
      {{"review", "a", "--listen=off"}, "needs an address"},
      {{"export", "a"}, "--out=FILE"},
      {{"completion", "fish"}, "bash or zsh"},
      {{"run", "a.mp4"}, "--source="},
      {{"run", "--mavlink=tcp:a"}, "'tcp:a' is not udp:HOST:PORT"},
      {{"run", "--photonlib=2024"}, "not one of off, 2025, 2026, 2027"},
      {{"print", "--pad=beside", "--paper=a4"}, "as with --tag_size=0.16"},
      {{"run", "--pace=slow"}, "--pace: 'slow'"},
      {{"run", "--loop=maybe"}, "--loop: 'maybe'"},
  };
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = run_tagd(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr(message)));
  }
}

TEST(Usage, CudaWithoutAGpuFailsAndSaysWhy) {
  const Outcome outcome = run_tagd({"run", "--backend=cuda"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.complaints(), ElementsAre(testing::ContainsRegex("backend=cuda: .+")));
}

TEST(Usage, AfterTwoDashesAFlagIsAFile) {
  EXPECT_THAT(run_tagd({"detect", "--", "--help"}).complaints(),
              ElementsAre(HasSubstr("--help: No such file")));
}

}  // namespace
}  // namespace tagd
