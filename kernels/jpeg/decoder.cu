#include "kernels/jpeg/decoder.cuh"

#include <cstddef>
#include <cstring>

namespace tagd::jpeg {

GpuDecoder::GpuDecoder(const Packer& packer, cudaStream_t stream)
    : stream_(stream),
      // A camera that starts in the dark sends larger frames later.
      room_bytes_(greater<std::size_t>(packer.most_packed_bytes() * 3 / 2,
                                       packer.width() * packer.height() / 3)),
      host_packed_(arena_.pinned<std::uint8_t>(room_bytes_)),
      device_packed_(arena_.on_device<std::uint8_t>(room_bytes_)),
      host_tables_(arena_.pinned<Tables>(1)),
      device_tables_(arena_.on_device<Tables>(1)) {
  const int pieces = static_cast<int>(room_bytes_ / (kPieceBytes + sizeof(PieceFacts)));
  const int groups = divide_up(pieces, kGroupPieces);
  const std::size_t coefficients = Packer::most_coefficients(packer.width(), packer.height());
  work_ = {.packed = device_packed_,
           .tables = device_tables_,
           .starts = arena_.on_device<PieceStart>(pieces),
           .groups = arena_.on_device<Group>(groups),
           .most_groups = groups,
           .coefficients = arena_.on_device<std::int16_t>(coefficients),
           .gray = nullptr,
           .width = packer.width(),
           .height = packer.height(),
           .verdict = arena_.pinned<Verdict>(1)};
  gpu::enqueue_zero(work_.coefficients, coefficients, stream);
}

void GpuDecoder::upload(Packer& packer) {
  const std::size_t size_bytes = packer.pack(host_packed_);
  *work_.verdict = {};
  gpu::check(
      cudaMemcpyAsync(device_packed_, host_packed_, size_bytes, cudaMemcpyHostToDevice, stream_),
      "uploading the JPEG");
  if (tables_version_ == packer.tables_version()) return;

  const std::size_t used_bytes =
      offsetof(Tables, lookup) + packer.tables().entries * sizeof(Symbol);
  std::memcpy(host_tables_, &packer.tables(), used_bytes);
  gpu::check(
      cudaMemcpyAsync(device_tables_, host_tables_, used_bytes, cudaMemcpyHostToDevice, stream_),
      "uploading the JPEG's tables");
  tables_version_ = packer.tables_version();
}

void GpuDecoder::enqueue_decoding(std::uint8_t* gray) const {
  Work work = work_;
  work.gray = gray;
  enqueue_walks(work, stream_);
  enqueue_transform(work, stream_);
}

double GpuDecoder::checked_time_ms() const {
  const Verdict& verdict = *work_.verdict;
  if (verdict.is_damaged != 0) throw InputError(kDamaged);
  return 1e-6 * static_cast<double>(verdict.end_ns - verdict.start_ns);
}

}  // namespace tagd::jpeg
