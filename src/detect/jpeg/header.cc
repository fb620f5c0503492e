#include "detect/jpeg/header.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "tagd/frame.h"

namespace tagd::jpeg {
namespace {

using namespace std::string_view_literals;

enum Marker : std::uint8_t {
  kBaselineFrame = 0xC0,
  kExtendedFrame = 0xC1,
  kProgressiveFrame = 0xC2,
  kHuffman = 0xC4,
  kStartOfImage = 0xD8,
  kStartOfScan = 0xDA,
  kQuantizers = 0xDB,
  kRestartInterval = 0xDD,
  kJfif = 0xE0,
  kAdobe = 0xEE,
  kComment = 0xFE,
};

constexpr int kSlots = 4;
constexpr int kMaxMcuBlocks = 10;

void require(bool holds, const char* otherwise = "its header is damaged") {
  if (!holds) throw InputError(otherwise);
}

class Fields {
 public:
  explicit Fields(std::span<const std::uint8_t> bytes) : rest(bytes) {}

  std::span<const std::uint8_t> take(std::size_t count) {
    require(count <= rest.size(), "its header is truncated or damaged");
    return std::exchange(rest, rest.subspan(count)).first(count);
  }
  int byte() { return take(1)[0]; }
  int word() {
    const int high = byte();
    return high << 8 | byte();
  }
  std::pair<int, int> nibbles() {
    const int both = byte();
    return {both >> 4, both & 15};
  }
  [[nodiscard]] bool starts_with(std::string_view name, std::size_t least_bytes) const {
    return rest.size() >= least_bytes && std::ranges::equal(name, rest.first(name.size()));
  }

  std::span<const std::uint8_t> rest;
};

class HeaderParser {
 public:
  Header parse(Fields file) {
    require(file.word() == (0xFF00 | kStartOfImage), "it is not a JPEG");
    while (true) {
      int marker = file.byte();
      require(marker == 0xFF);
      while (marker == 0xFF) marker = file.byte();
      const Fields segment(file.take(file.word() - 2));
      if (marker != kStartOfScan) {
        read_segment(marker, segment);
        continue;
      }
      read_scan(segment);
      header_.scan = file.rest;
      return header_;
    }
  }

 private:
  struct Component {
    int id;
    int columns;
    int rows;
    int quantizers;
  };

  void read_segment(int marker, Fields fields) {
    if (marker == kBaselineFrame || marker == kExtendedFrame) return read_frame(fields);
    if (marker == kHuffman) return read_huffman(fields);
    if (marker == kQuantizers) return read_quantizers(fields);
    if (marker == kRestartInterval) {
      restart_mcus_ = fields.word();
      return require(fields.rest.empty());
    }
    require(marker != kProgressiveFrame, "it is progressive, and only baseline is supported");
    require((marker & 0xF0) == kJfif || marker == kComment, "it is not baseline");
    if (marker == kJfif && fields.starts_with("JFIF\0"sv, 14)) is_jfif_ = true;
    if (marker == kAdobe && fields.starts_with("Adobe", 12)) adobe_transform_ = fields.rest[11];
  }

  void read_frame(Fields fields) {
    require(count_ == 0);
    require(fields.byte() == 8, "its samples are not of 8 bits");
    header_.height = fields.word();
    header_.width = fields.word();
    check_frame_size(header_.width, header_.height);
    count_ = fields.byte();
    require(count_ == 1 || count_ == 3, "it is neither grey nor YCbCr");
    for (Component& component : std::span(components_).first(count_)) {
      component.id = fields.byte();
      std::tie(component.columns, component.rows) = fields.nibbles();
      component.quantizers = fields.byte();
      require(std::min(component.columns, component.rows) >= 1 &&
              std::max(component.columns, component.rows) <= kMaxMcuSideBlocks &&
              component.quantizers < kSlots);
      require(component.columns <= components_[0].columns && component.rows <= components_[0].rows,
              "its luma is not at full size");
    }
    require(fields.rest.empty());
  }

  void read_huffman(Fields fields) {
    while (!fields.rest.empty()) {
      const auto [is_ac, slot] = fields.nibbles();
      require(is_ac <= 1 && slot < kSlots);
      HuffmanSpec& spec = huffman_[2 * slot + is_ac].emplace();
      std::ranges::copy(fields.take(spec.counts.size()), spec.counts.begin());
      const std::size_t count = std::accumulate(spec.counts.begin(), spec.counts.end(), 0U);
      require(count <= spec.values.size());
      std::ranges::copy(fields.take(count), spec.values.begin());
    }
  }

  void read_quantizers(Fields fields) {
    static constexpr std::array kPlaces = zigzag_places();
    while (!fields.rest.empty()) {
      const auto [is_wide, slot] = fields.nibbles();
      require(is_wide <= 1 && slot < kSlots);
      auto& quantizers = quantizers_[slot].emplace();
      for (const int place : kPlaces)
        quantizers[place] = is_wide != 0 ? fields.word() : fields.byte();
    }
  }

  void read_scan(Fields fields) {
    require(count_ > 0);
    require(fields.byte() == count_, "it has several scans");
    for (int i = 0; i < count_; ++i) {
      require(fields.byte() == components_[i].id && quantizers_[components_[i].quantizers]);
      const auto [dc_slot, ac_slot] = fields.nibbles();
      const std::array specs = {huffman_in(dc_slot, 0), huffman_in(ac_slot, 1)};
      // A grey picture's chroma tables are its luma's, and are never used.
      const std::span tables(header_.tables.huffman);
      if (i < 2) std::ranges::copy(specs, tables.last(2).begin());
      if (i == 0) std::ranges::copy(specs, tables.begin());
      require(std::ranges::equal(specs, tables.last(2)), "its chromas have different tables");
    }
    require(fields.rest.size() == 3);  // For progressive scans. Some cameras fill them wrongly.
    require(count_ == 1 || is_ycbcr(), "it is neither grey nor YCbCr");
    header_.tables.quantizers = *quantizers_[components_[0].quantizers];
    lay_out();
  }

  [[nodiscard]] const HuffmanSpec& huffman_in(int slot, int is_ac) const {
    const int table = 2 * slot + is_ac;
    require(slot < kSlots && (huffman_[table] || table < kHuffmanTables));
    return huffman_[table] ? *huffman_[table] : usual_spec(table);
  }

  [[nodiscard]] bool is_ycbcr() const {
    const auto& [a, b, c] = components_;
    if (a.id == b.id || a.id == c.id || b.id == c.id) return false;
    if (is_jfif_) return true;
    return adobe_transform_ ? *adobe_transform_ != 0 : !(a.id == 'R' && b.id == 'G' && c.id == 'B');
  }

  void lay_out() {
    if (count_ == 1) components_[0].columns = components_[0].rows = 1;
    ScanLayout& layout = header_.layout;
    layout.luma_columns = components_[0].columns;
    layout.luma_rows = components_[0].rows;
    for (const Component& component : components_)
      layout.mcu_blocks += component.columns * component.rows;
    require(layout.mcu_blocks <= kMaxMcuBlocks);
    layout.mcu_columns = divide_up(header_.width, layout.luma_columns * kBlockSidePx);
    layout.mcu_rows = divide_up(header_.height, layout.luma_rows * kBlockSidePx);
    layout.segment_mcus = restart_mcus_ > 0 ? restart_mcus_ : layout.mcu_columns * layout.mcu_rows;
  }

  Header header_ = {};
  int count_ = 0;
  std::array<Component, 3> components_ = {};
  std::array<std::optional<HuffmanSpec>, std::size_t{2} * kSlots> huffman_;
  std::array<std::optional<std::array<std::uint16_t, kBlockCoefficients>>, kSlots> quantizers_;
  int restart_mcus_ = 0;
  bool is_jfif_ = false;
  std::optional<int> adobe_transform_;
};

}  // namespace

Header parse_header(std::span<const std::uint8_t> bytes) {
  return HeaderParser().parse(Fields(bytes));
}

}  // namespace tagd::jpeg
