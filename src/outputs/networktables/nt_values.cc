#include "outputs/networktables/nt_values.h"

#include <array>
#include <bit>
#include <optional>

#include "tagd/error.h"

namespace tagd {
namespace {

/// MessagePack's first bytes. Those of wider lengths or numbers follow the one that is named.
enum Marker : std::uint8_t {
  kFixArray = 0x90,
  kFixText = 0xA0,
  kNil = 0xC0,
  kFalse = 0xC2,
  kTrue = 0xC3,
  kBytes8 = 0xC4,
  kBytes32 = 0xC6,
  kFloat32 = 0xCA,
  kFloat64 = 0xCB,
  kUnsigned8 = 0xCC,
  kSigned8 = 0xD0,
  kSigned64 = 0xD3,
  kText8 = 0xD9,
  kText32 = 0xDB,
  kArray16 = 0xDC,
  kArray32 = 0xDD,
  kFixNegative = 0xE0,
};

/// NetworkTables' numbers for the alternatives of NtValue.
constexpr std::array<std::int64_t, std::variant_size_v<NtValue>> kTypeIds = {0, 1,  2,  4,
                                                                             5, 17, 18, 20};

void put_marked(std::string& out, int marker, std::uint64_t bits, int size_bytes) {
  std::array<char, 9> bytes = {static_cast<char>(marker)};
  for (int i = 0; i < size_bytes; ++i) bytes[size_bytes - i] = static_cast<char>(bits >> (8 * i));
  out.append(bytes.data(), 1 + size_bytes);
}

void put(std::string& out, bool value) { put_marked(out, value ? kTrue : kFalse, 0, 0); }

void put(std::string& out, double value) {
  put_marked(out, kFloat64, std::bit_cast<std::uint64_t>(value), 8);
}

void put(std::string& out, std::int64_t value) {
  if (value < -32 || value > 127) return put_marked(out, kSigned64, value, 8);
  out += static_cast<char>(value);
}

void put(std::string& out, NtText value) {
  put_marked(out, kText32, value.utf8.size(), 4);
  out += value.utf8;
}

void put(std::string& out, NtBytes value) {
  put_marked(out, kBytes32, value.bytes.size(), 4);
  out += value.bytes;
}

template <typename Item>
void put(std::string& out, std::span<const Item> values) {
  put_marked(out, kArray32, values.size(), 4);
  for (const Item value : values) put(out, value);
}

class Reader {
 public:
  using Value = decltype(NtUpdate::value);

  explicit Reader(std::string_view& rest) : rest_(rest) {}

  /// Nothing, and nothing taken, unless an array comes next.
  std::optional<std::uint64_t> array_size() {
    const std::uint8_t marker = rest_.empty() ? std::uint8_t{kNil} : rest_.front();
    const bool is_fixed = (marker & 0xF0) == kFixArray;
    if (!is_fixed && marker != kArray16 && marker != kArray32) return std::nullopt;
    bytes(1);
    return is_fixed ? marker & 0x0F : big_endian(marker == kArray16 ? 2 : 4);
  }

  std::int64_t integer() {
    const Value value = scalar();
    if (const auto* number = std::get_if<std::int64_t>(&value)) return *number;
    throw InputError("an id, a time or a type is not an integer");
  }

  Value scalar_or_list() {
    const std::optional<std::uint64_t> size = array_size();
    if (!size) return scalar();
    if (*size > kMaxNtListItems) throw InputError("a list is too long");
    std::vector<std::int64_t> integers;
    std::vector<double> reals;
    for (std::uint64_t i = 0; i < *size; ++i) {
      const Value item = scalar();
      if (const auto* number = std::get_if<std::int64_t>(&item)) integers.push_back(*number);
      if (const auto* number = std::get_if<double>(&item)) reals.push_back(*number);
    }
    if (integers.size() == *size) return integers;
    return reals.size() == *size ? Value(std::move(reals)) : Value();
  }

 private:
  Value scalar() {
    const auto marker = static_cast<std::uint8_t>(big_endian(1));
    const auto is_in = [&](int first, int count) {
      return marker >= first && marker < first + count;
    };
    if (marker < 0x80) return std::int64_t{marker};
    if (marker >= kFixNegative) return std::int64_t{marker} - 256;
    if (is_in(kFalse, 2)) return marker == kTrue;
    if (is_in(kBytes8, 3)) return NtBytes{bytes(big_endian(1 << (marker - kBytes8)))};
    if (marker == kFloat64) return std::bit_cast<double>(big_endian(8));
    if (marker == kFloat32) {
      return double{std::bit_cast<float>(static_cast<std::uint32_t>(big_endian(4)))};
    }
    if (is_in(kUnsigned8, 4)) {
      return static_cast<std::int64_t>(big_endian(1 << (marker - kUnsigned8)));
    }
    if (is_in(kSigned8, 4)) {
      const int size_bytes = 1 << (marker - kSigned8);
      const int spare_bits = 64 - 8 * size_bytes;
      return static_cast<std::int64_t>(big_endian(size_bytes) << spare_bits) >> spare_bits;
    }
    if (!is_in(kFixText, 32) && !is_in(kText8, 3)) throw InputError("a value has no known type");
    return NtText{bytes(marker < kNil ? marker - kFixText : big_endian(1 << (marker - kText8)))};
  }

  std::uint64_t big_endian(int size_bytes) {
    std::uint64_t bits = 0;
    for (const char byte : bytes(size_bytes)) bits = bits << 8 | static_cast<std::uint8_t>(byte);
    return bits;
  }

  std::string_view bytes(std::uint64_t count) {
    if (count > rest_.size()) throw InputError("a value runs past the end of its message");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view& rest_;
};

}  // namespace

void append_nt_value(std::string& message, std::int64_t id, std::int64_t time_us,
                     const NtValue& value) {
  put_marked(message, kFixArray + 4, 0, 0);
  for (const std::int64_t field : {id, time_us, kTypeIds[value.index()]}) put(message, field);
  std::visit([&](const auto& content) { put(message, content); }, value);
}

NtUpdate take_nt_update(std::string_view& message) {
  Reader reader(message);
  if (reader.array_size() != 4U) throw InputError("a value is not an array of four");
  NtUpdate update;
  update.id = reader.integer();
  update.time_us = reader.integer();
  reader.integer();  // The type, which the value itself shows.
  update.value = reader.scalar_or_list();
  return update;
}

}  // namespace tagd
