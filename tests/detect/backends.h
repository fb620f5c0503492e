#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "kernels/cuda_search.h"
#include "tagd/detector.h"

namespace tagd {

/// For SetUp: without a usable GPU the test is skipped, or fails under TAGD_REQUIRE_GPU=1.
inline void require_gpu() {
  try {
    probe_gpu();
  } catch (const GpuError& error) {
    const char* required = std::getenv("TAGD_REQUIRE_GPU");
    if (required != nullptr && std::string(required) == "1") FAIL() << error.what();
    GTEST_SKIP() << error.what();
  }
}

class GpuTest : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }
};

/// For tests that compare the GPU's results with the CPU's.
using Agreement = GpuTest;

/// One test body for both back ends.
class BackendTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kCuda) require_gpu();
  }

  [[nodiscard]] static Detector make_detector(DetectorOptions options = {}) {
    options.backend = GetParam();
    return Detector(options);
  }
};

inline void PrintTo(Backend backend, std::ostream* out) {
  *out << (backend == Backend::kCuda ? "cuda" : "cpu");
}

#define TAGD_ON_BOTH_BACKENDS(Suite)                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::kCpu, Backend::kCuda), \
                           testing::PrintToStringParamName())

}  // namespace tagd
