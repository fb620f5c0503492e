#pragma once

#include <array>
#include <cstdint>

#include "detect/core/host_device.h"

// The inverse DCT of Loeffler, Ligtenberg and Moschytz in integers, with the constants and the
// rounding that make its pixels those of libjpeg-turbo: first down each column, then along each
// row.

namespace tagd::jpeg {

using Line = std::array<int, 8>;

/// No picture gives larger values to either pass. Beyond them, libjpeg-turbo's own results depend
/// on the processor, since its vector code adds in 16 bits.
TAGD_HOST_DEVICE bool is_in_range(const Line& line) {
  constexpr unsigned kLimit = 1 << 14;
  unsigned bits = 0;
  for (const int value : line) bits |= static_cast<unsigned>(value) + kLimit;
  return bits < 2 * kLimit;
}

/// Drops kShift bits of the result. Sums wrap, so a line that is out of range does no harm.
template <int kShift>
TAGD_HOST_DEVICE Line inverse_dct(const Line& line) {
  const auto in = [&](int i) { return static_cast<unsigned>(line[i]); };
  // The constants have 13 bits after the point.
  const unsigned half = 1U << (kShift - 1);
  const unsigned sum = ((in(0) + in(4)) << 13) + half;
  const unsigned difference = ((in(0) - in(4)) << 13) + half;
  const unsigned turned = 4433 * (in(2) + in(6));
  const unsigned outer = turned + 6270 * in(2);
  const unsigned inner = turned - 15137 * in(6);
  const std::array even = {sum + outer, difference + inner, difference - inner, sum - outer};

  const unsigned all = 9633 * (in(1) + in(3) + in(5) + in(7));
  const unsigned of_3_7 = all - 16069 * (in(3) + in(7));
  const unsigned of_1_5 = all - 3196 * (in(1) + in(5));
  const unsigned of_1_7 = 7373 * (in(1) + in(7));
  const unsigned of_3_5 = 20995 * (in(3) + in(5));
  const std::array odd = {12299 * in(1) - of_1_7 + of_1_5, 25172 * in(3) - of_3_5 + of_3_7,
                          16819 * in(5) - of_3_5 + of_1_5, 2446 * in(7) - of_1_7 + of_3_7};

  Line out;
  TAGD_UNROLL
  for (int i = 0; i < 4; ++i) {
    out[i] = static_cast<int>(even[i] + odd[i]) >> kShift;
    out[7 - i] = static_cast<int>(even[i] - odd[i]) >> kShift;
  }
  return out;
}

/// From coefficients that have been multiplied by their quantizers.
TAGD_HOST_DEVICE Line transform_column(const Line& column) { return inverse_dct<11>(column); }

/// From the columns' results, to grey levels.
TAGD_HOST_DEVICE Line transform_row(const Line& row) {
  Line levels = inverse_dct<18>(row);
  for (int& level : levels) level = clamped(level + 128, 0, 255);
  return levels;
}

}  // namespace tagd::jpeg
