#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "tagd/error.h"

namespace tagd::gpu {

/// `doing` completes "CUDA failed while ...".
inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Left unread, it would be blamed on the next launch.
  throw GpuError(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

/// A destructor has nobody to tell of a failure; a broken context shows in the next checked call.
template <auto kRelease>
struct Releaser {
  template <typename Handle>
  void operator()(Handle handle) const {
    static_cast<void>(kRelease(handle));
  }
};

template <typename Handle, auto kRelease>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<kRelease>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using GraphExec = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;
using DeviceMemory = Owned<void*, cudaFree>;
using PinnedMemory = Owned<void*, cudaFreeHost>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return Stream(stream);
}

inline Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "making an event");
  return Event(event);
}

/// A second stream, for work that runs beside a stream's own. It may be recorded into a graph.
class Branch {
 public:
  /// Returns the branch's stream, which goes on when all that is on `trunk` now is done.
  [[nodiscard]] cudaStream_t fork(cudaStream_t trunk) const {
    follow(trunk, stream_.get());
    return stream_.get();
  }

  void join(cudaStream_t trunk) const { follow(stream_.get(), trunk); }

 private:
  void follow(cudaStream_t leader, cudaStream_t follower) const {
    check(cudaEventRecord(event_.get(), leader), "marking a branch");
    check(cudaStreamWaitEvent(follower, event_.get()), "waiting for a branch");
  }

  Stream stream_ = make_stream();
  Event event_ = make_event(cudaEventDisableTiming);
};

inline DeviceMemory make_device_memory(std::size_t size_bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size_bytes), "taking GPU memory");
  return DeviceMemory(memory);
}

/// Kernels can use the same pointer.
inline PinnedMemory make_pinned_memory(std::size_t size_bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, size_bytes, cudaHostAllocMapped), "taking pinned memory");
  return PinnedMemory(memory);
}

template <typename T>
void enqueue_zero(T* array, std::size_t count, cudaStream_t stream) {
  check(cudaMemsetAsync(array, 0, count * sizeof(T), stream), "clearing a buffer");
}

/// Owns arrays that kernels know by bare pointers.
class Arena {
 public:
  template <typename T>
  T* on_device(std::size_t count) {
    return static_cast<T*>(device_.emplace_back(make_device_memory(count * sizeof(T))).get());
  }

  template <typename T>
  T* pinned(std::size_t count) {
    return static_cast<T*>(pinned_.emplace_back(make_pinned_memory(count * sizeof(T))).get());
  }

  template <typename T>
  const T* upload(std::span<const T> values, cudaStream_t stream) {
    T* copy = on_device<T>(values.size());
    check(cudaMemcpyAsync(copy, values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream),
          "uploading a table");
    return copy;
  }

 private:
  std::vector<DeviceMemory> device_;
  std::vector<PinnedMemory> pinned_;
};

/// The most that a block gets on every GPU since sm_80. Files may be compiled together, so
/// each type of dynamic shared memory needs an array name of its own.
inline constexpr std::size_t kMaxSharedBytes = 99 << 10;

struct KernelShape {
  dim3 grid;
  int threads;
  std::size_t shared_bytes = 0;
};

template <typename Argument>
void launch(void (*kernel)(Argument), const KernelShape& shape, cudaStream_t stream,
            const Argument& argument) {
  constexpr std::size_t kSharedBytesUnasked = 48 << 10;
  if (shape.shared_bytes > kSharedBytesUnasked) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shape.shared_bytes)),
          "asking for shared memory");
  }
  kernel<<<shape.grid, shape.threads, shape.shared_bytes, stream>>>(argument);
  check(cudaGetLastError(), "launching a kernel");
}

/// The work that `enqueue` puts on `stream`, as a graph. Other threads may use CUDA meanwhile.
template <typename Enqueue>
GraphExec record_graph(cudaStream_t stream, Enqueue enqueue) {
  const auto end_capture = [stream] {
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(stream, &graph), "recording the graph");
    return Owned<cudaGraph_t, cudaGraphDestroy>(graph);
  };
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting the graph");
  try {
    enqueue();
  } catch (...) {
    end_capture();
    throw;
  }
  cudaGraphExec_t exec = nullptr;
  check(cudaGraphInstantiateWithFlags(&exec, end_capture().get(), 0), "preparing the graph");
  return GraphExec(exec);
}

}  // namespace tagd::gpu
