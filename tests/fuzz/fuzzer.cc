#include "tests/fuzz/fuzzer.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tagd::accepts([&] { tagd::fuzz(tagd::as_text({data, size})); });
  return 0;
}
