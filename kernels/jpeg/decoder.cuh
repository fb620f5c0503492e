#pragma once

#include "detect/jpeg/packer.h"
#include "kernels/jpeg/work.cuh"
#include "kernels/support/cuda_resources.cuh"

namespace tagd::jpeg {

/// The buffers to decode JPEGs of one size, on one stream.
class GpuDecoder {
 public:
  /// With room for the JPEG that the packer has open, and for somewhat larger ones.
  GpuDecoder(const Packer& packer, cudaStream_t stream);

  [[nodiscard]] bool suits(const Packer& packer) const {
    return packer.width() == work_.width && packer.height() == work_.height &&
           packer.most_packed_bytes() <= room_bytes_;
  }

  /// Packs the open JPEG, and starts its upload. The last one must be done. Throws InputError.
  void upload(Packer& packer);

  /// The kernels, which are the same for every JPEG, and so can be part of a graph.
  void enqueue_decoding(std::uint8_t* gray) const;

  /// How long they took, once they have run. Throws InputError if the JPEG was damaged.
  [[nodiscard]] double checked_time_ms() const;

 private:
  cudaStream_t stream_;
  std::size_t room_bytes_;
  gpu::Arena arena_;
  std::uint8_t* host_packed_;
  std::uint8_t* device_packed_;
  Tables* host_tables_;
  Tables* device_tables_;
  std::int64_t tables_version_ = -1;
  Work work_;
};

}  // namespace tagd::jpeg
