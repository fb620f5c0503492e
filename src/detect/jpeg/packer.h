#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "detect/jpeg/header.h"

namespace tagd::jpeg {

inline constexpr std::size_t kMaxBytes = 128 << 20;

/// What either back end says of a scan that is not whole.
inline constexpr const char* kDamaged = "cannot decode the JPEG: it is truncated or damaged";

/// Readies one JPEG after another for walking. It builds tables only when they change, and
/// allocates only for more restart markers than it has seen.
class Packer {
 public:
  /// The bytes must last until `pack`. Throws InputError.
  void open(std::span<const std::uint8_t> bytes);

  [[nodiscard]] int width() const { return header_.width; }
  [[nodiscard]] int height() const { return header_.height; }
  [[nodiscard]] const Tables& tables() const { return *tables_; }

  /// It changes whenever the tables do.
  [[nodiscard]] std::int64_t tables_version() const { return tables_version_; }

  /// How many coefficients any JPEG of this size can have.
  static std::size_t most_coefficients(int width, int height);

  [[nodiscard]] std::size_t most_packed_bytes() const;

  /// Writes a PackedScan, aligned as its layout is, and returns its size. Throws InputError.
  std::size_t pack(void* packed);

 private:
  [[nodiscard]] std::size_t segments() const;
  std::size_t copy_segments(std::uint8_t* out);

  Header header_ = {};
  std::optional<TableSpecs> built_;
  std::unique_ptr<Tables> tables_;
  std::int64_t tables_version_ = 0;
  std::vector<std::size_t> segment_bytes_;
};

}  // namespace tagd::jpeg
