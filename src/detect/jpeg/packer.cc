#include "detect/jpeg/packer.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "tagd/error.h"

namespace tagd::jpeg {
namespace {

constexpr std::uint8_t kFirstRestart = 0xD0;
constexpr std::uint8_t kEndOfImage = 0xD9;
constexpr int kMaxMcuSidePx = kMaxMcuSideBlocks * kBlockSidePx;

std::size_t pieces_in(std::size_t bytes) { return (bytes + kPieceBytes - 1) / kPieceBytes; }

/// Copies up to the next marker, and returns that. The end of the bytes counts as the image's.
std::uint8_t copy_unstuffed(std::span<const std::uint8_t>& rest, std::uint8_t*& out) {
  const std::uint8_t* in = rest.data();
  const std::uint8_t* const end = in + rest.size();
  while (true) {
    const auto* found = static_cast<const std::uint8_t*>(std::memchr(in, 0xFF, end - in));
    out = std::copy(in, found != nullptr ? found : end, out);
    if (found == nullptr) return kEndOfImage;
    in = std::find_if(found + 1, end, [](std::uint8_t byte) { return byte != 0xFF; });
    if (in == end) return kEndOfImage;
    if (*in != 0 || in != found + 1) {
      rest = {in + 1, end};
      return *in;
    }
    *out++ = 0xFF;
    ++in;
  }
}

}  // namespace

void Packer::open(std::span<const std::uint8_t> bytes) try {
  if (bytes.size() > kMaxBytes)
    throw InputError("it is larger than " + std::to_string(kMaxBytes >> 20) + " MiB");
  header_ = parse_header(bytes);
  // Each block takes two bits at least. So no memory is taken for what a header merely claims.
  const ScanLayout& layout = header_.layout;
  const auto blocks =
      static_cast<std::size_t>(layout.mcu_columns) * layout.mcu_rows * layout.mcu_blocks;
  if (header_.scan.size() < std::max(blocks / 4, segments())) throw InputError("it is truncated");
  if (built_ == header_.tables) return;

  built_.reset();
  ++tables_version_;
  if (!tables_) tables_ = std::make_unique<Tables>();
  tables_->quantizers = header_.tables.quantizers;
  build_lookup(header_.tables.huffman, *tables_);
  built_ = header_.tables;
} catch (const InputError& error) {
  throw InputError(std::string("cannot decode the JPEG: ") + error.what());
}

std::size_t Packer::most_coefficients(int width, int height) {
  return static_cast<std::size_t>(width + kMaxMcuSidePx) * (height + kMaxMcuSidePx);
}

std::size_t Packer::most_packed_bytes() const {
  const std::size_t pieces = pieces_in(header_.scan.size()) + segments() + 1;
  return sizeof(ScanLayout) + pieces * (kPieceBytes + sizeof(PieceFacts));
}

std::size_t Packer::pack(void* packed) {
  auto* const layout = static_cast<ScanLayout*>(packed);
  auto* const pieces = reinterpret_cast<std::uint8_t*>(layout + 1);
  const std::size_t count = copy_segments(pieces);
  *layout = header_.layout;
  layout->pieces = static_cast<int>(count);

  auto* facts =
      reinterpret_cast<PieceFacts*>(std::fill_n(pieces + count * kPieceBytes, kPieceBytes, 0));
  for (std::uint32_t segment = 0; segment < segment_bytes_.size(); ++segment) {
    const std::size_t bytes = segment_bytes_[segment];
    for (std::size_t done = 0; done < bytes; done += kPieceBytes) {
      const auto left = static_cast<std::uint32_t>(
          std::min<std::size_t>(bytes - done, PieceFacts::kMaxBytesLeft));
      *facts++ = {left, done == 0, segment};
    }
  }
  return reinterpret_cast<std::uint8_t*>(facts) - static_cast<std::uint8_t*>(packed);
}

std::size_t Packer::segments() const {
  const ScanLayout& layout = header_.layout;
  return divide_up(layout.mcu_columns * layout.mcu_rows, layout.segment_mcus);
}

/// Returns how many pieces they fill.
std::size_t Packer::copy_segments(std::uint8_t* out) {
  segment_bytes_.clear();
  std::span<const std::uint8_t> rest = header_.scan;
  std::size_t pieces = 0;
  for (std::size_t segment = 0, count = segments(); segment < count; ++segment) {
    std::uint8_t* const start = out + pieces * kPieceBytes;
    std::uint8_t* end = start;
    const std::uint8_t marker = copy_unstuffed(rest, end);
    const std::size_t expected = segment + 1 == count ? kEndOfImage : kFirstRestart + segment % 8;
    if (marker != expected || end == start) throw InputError(kDamaged);
    pieces += pieces_in(segment_bytes_.emplace_back(end - start));
    std::fill(end, out + pieces * kPieceBytes, 0);
  }
  return pieces;
}

}  // namespace tagd::jpeg
