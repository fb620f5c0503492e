#include "kernels/cuda_search.h"

#include "detect/backend/search.h"

namespace tagd {
namespace {

[[noreturn]] void refuse() {
  throw GpuError("this tagd was built without CUDA; install its toolkit, and build again");
}

}  // namespace

std::string probe_gpu() { refuse(); }

FrameMemory allocate_pinned(std::size_t /*size_bytes*/) { refuse(); }

std::unique_ptr<Search> make_cuda_search(const SearchPlan& /*plan*/, GpuWait /*wait*/) { refuse(); }

void copy_to_host(const FrameView& /*device*/, std::uint8_t* /*host*/) { refuse(); }

}  // namespace tagd
