#pragma once

#include "tagd/layout.h"

namespace tagd {

struct FieldSize {
  double length_m = 0;
  double width_m = 0;

  bool operator==(const FieldSize&) const = default;
};

/// As read_layout, but with this size in place of any that the file states or suggests.
Layout read_layout_of_size(const std::filesystem::path& path, FieldSize size);

}  // namespace tagd
