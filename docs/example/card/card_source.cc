#include "detect/families/family_table.h"
#include "pipeline/source.h"

// A source for `source: card`: an endless picture of one tag.

namespace tagd {
namespace {

struct CardTable : SettingTable {
  Setting<std::int64_t> id =
      row("card_id", an_integer(0, 586), usually("0"), Restart::kCamera, "The tag on the card.");
};

const CardTable kCard{SettingTable("cameras")};

class CardSource : public Source {
 public:
  explicit CardSource(const SourceRequest& request) {
    const auto id = static_cast<int>(request.camera.values[kCard.id]);
    const std::vector<std::uint8_t> cells = tag_bitmap(Family::kTag36h11, id);
    const Pixels pixels = request.pool.take(kSidePx, kSidePx);
    for (int y = 0; y < kSidePx; ++y) {
      for (int x = 0; x < kSidePx; ++x) {
        pixels.bytes()[y * kSidePx + x] = cells[y / kCellPx * kCells + x / kCellPx];
      }
    }
    picture_ = std::make_shared<FrameBuffer>(pixels);
  }

  std::optional<Frame> next() override {
    time_ += std::chrono::milliseconds(100);
    return Frame{picture_, time_};
  }

 private:
  static constexpr int kCells = 10;
  static constexpr int kCellPx = 16;
  static constexpr int kSidePx = kCells * kCellPx;

  std::shared_ptr<const FrameBuffer> picture_;
  std::chrono::nanoseconds time_ = {};
};

}  // namespace

SourceKind card_source() {
  return {
      .description = "a test card",
      .nature = SourceNature::kGenerated,
      .claims = [](const std::string& source) { return source == "card"; },
      .open = [](const SourceRequest& request) { return std::make_unique<CardSource>(request); },
      .rows = kCard.rows};
}

}  // namespace tagd
