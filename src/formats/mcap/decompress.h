#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tagd {

/// As much as `bytes` give, which may be cut short. `method` is "zstd", "lz4", or empty for none.
/// Memory grows with what really comes out. Throws InputError for damage, for another method, and
/// for more than `limit_bytes`.
std::string decompress(std::string_view method, std::string_view bytes, std::size_t limit_bytes);

}  // namespace tagd
