#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/input_file.h"

namespace tagd {

/// As much as `bytes` give, which may be cut short. `method` is "zstd" or "lz4". Memory grows
/// with what really comes out. Throws InputError for damage, and for more than `limit_bytes`.
std::string decompress(std::string_view method, std::string_view bytes, std::size_t limit_bytes);

/// Hands on a piece at a time, as far as the file goes. Throws InputError for damage.
void decompress_zstd_file(const InputFile& file, const std::function<void(std::string_view)>& take);

}  // namespace tagd
