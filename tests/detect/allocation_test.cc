#include <atomic>
#include <cstdlib>
#include <new>

#include "tests/detect/backends.h"
#include "tests/detect/frames.h"

namespace {
std::atomic<long> allocations;
}

// A program of its own, because it replaces the allocator.
[[gnu::noinline]] void* operator new(std::size_t size_bytes) {
  ++allocations;
  void* memory = std::malloc(size_bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void* operator new(std::size_t size_bytes,
                                     const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size_bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size_bytes*/) noexcept {
  std::free(memory);
}

namespace tagd {
namespace {

using Allocation = BackendTest;

TEST_P(Allocation, NoneOnceTheBuffersFitTheScene) {
  const std::array images = {random_frame({}, 1).image, random_frame({}, 2).image};
  Detector detector = make_detector({.threads = 2});
  const auto count_allocations = [&] {
    const long before = allocations;
    for (const GrayImage& image : images) detector.detect(view_of(image));
    return allocations - before;
  };
  EXPECT_GT(count_allocations(), 0);
  EXPECT_EQ(count_allocations(), 0);
}

TAGD_ON_BOTH_BACKENDS(Allocation);

}  // namespace
}  // namespace tagd
