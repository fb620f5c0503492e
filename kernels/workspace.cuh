#pragma once

#include <cuda_runtime.h>

#include <optional>
#include <span>

#include "detect/backend/search.h"
#include "kernels/stages.cuh"
#include "kernels/support/cuda_resources.cuh"
#include "kernels/work.cuh"

namespace tagd::gpu {

/// Owns the buffers for frames of one size, and readies them on `stream`.
class Workspace {
 public:
  /// Without `capacities`, the lists get room for a frame of pure noise.
  Workspace(const SearchPlan& plan, int width, int height, std::optional<Capacities> capacities,
            cudaStream_t stream);

  [[nodiscard]] const Work& work() const { return work_; }
  [[nodiscard]] int tiles() const { return tiles_; }
  [[nodiscard]] std::uint8_t* gray() const { return gray_; }
  [[nodiscard]] Launch launch(std::span<const Branch> branches = {}) const {
    return {work_, stream_, branches, tile_grid_, warp_grid_, multiprocessors_};
  }

  /// Makes the order stage keep its points, and defines every byte that a trace copies.
  void prepare_trace();

 private:
  void cut_into_tiles(std::span<const View> views);
  void upload_codebooks(std::span<const Codebook> codebooks);
  void prepare_pattern_fit();
  void prepare_second_look();

  cudaStream_t stream_;
  Arena arena_;
  Work work_{};
  std::uint8_t* gray_ = nullptr;
  int tiles_ = 0;
  dim3 tile_grid_{1, 0};
  int warp_grid_ = 0;
  int multiprocessors_ = 0;
};

/// Larger capacities, if a list was too short for the counts.
std::optional<Capacities> grown_to_fit(Capacities capacities, const Counts& counts);

}  // namespace tagd::gpu
