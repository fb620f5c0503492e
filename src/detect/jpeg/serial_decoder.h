#pragma once

#include <vector>

#include "detect/jpeg/packer.h"
#include "tagd/frame.h"

namespace tagd::jpeg {

/// Decodes luma on one thread, with the walk and the transform that the GPU uses.
class SerialDecoder {
 public:
  /// The pixels last until the next call. Throws InputError.
  FrameView decode(std::span<const std::uint8_t> bytes);

 private:
  bool write_coefficients(const PackedScan& scan);
  bool transform_blocks(const ScanLayout& layout, std::ptrdiff_t stride_bytes);

  Packer packer_;
  std::vector<ScanLayout> packed_;  ///< Bytes, with the alignment of a layout.
  std::vector<std::int16_t> coefficients_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace tagd::jpeg
