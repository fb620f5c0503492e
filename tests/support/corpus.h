#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace tagd {

/// The base of tests on real photos and videos, which the repository does not hold.
class CorpusTest : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("TAGD_CORPUS");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "TAGD_CORPUS is not set";
    corpus_ = folder;
    ASSERT_TRUE(std::filesystem::is_directory(corpus_)) << "TAGD_CORPUS is not a folder";
  }

  [[nodiscard]] const std::filesystem::path& corpus() const { return corpus_; }

 private:
  std::filesystem::path corpus_;
};

}  // namespace tagd
