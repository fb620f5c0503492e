#include <bit>

#include "cpu/stages.h"

namespace tagd::cpu {
namespace {

/// Files cracks under their blob pair.
class CrackSink {
 public:
  CrackSink(const Workspace& work, Strip& strip) : work_(work), strip_(strip) {}

  /// `run` holds the cracks' first pixels, and `next_run` their second ones.
  void add(Crack first, int count, std::uint32_t run, std::uint32_t next_run) {
    const std::uint64_t a = work_.blob_of(run);
    const std::uint64_t b = work_.blob_of(next_run);
    ClusterTable::Entry& part = strip_.parts[lesser(a, b) << 32 | greater(a, b)];
    part.sums.add(first, count);
    strip_.spans.push_back({static_cast<std::uint16_t>(first.x),
                            static_cast<std::uint16_t>(first.y), static_cast<std::uint8_t>(count),
                            first.gradient, part.head});
    part.head = static_cast<std::int32_t>(strip_.spans.size()) - 1;
  }

 private:
  const Workspace& work_;
  Strip& strip_;
};

Gradient gradient_at(const RowWord& word, int bit, bool between_rows) {
  return Crack::gradient_of(between_rows, (word.bits.white >> bit & 1) != 0);
}

}  // namespace

void find_boundaries(const Workspace& work, Strip& strip) {
  const ViewPlanes& planes = work.views[strip.view];
  strip.spans.clear();
  strip.parts.clear();
  CrackSink sink(work, strip);
  for (int y = strip.first_row; y < strip.end_row; ++y) {
    const RowWord* row = planes.row(y);
    for (int word = 0; word < planes.words; ++word) {
      const RowWord& own = row[word];
      for_each_bit(own.bits.opposite_to(own.bits.from_right(row[word + 1].bits)), [&](int x) {
        const std::uint32_t run = strip.first_run + own.run_at(x);
        sink.add({word * kWordPx + x, y, gradient_at(own, x, false)}, 1, run, run + 1);
      });
    }
    if (y + 1 == planes.height) break;

    const std::uint32_t first_run_below = Workspace::holder(strip, y + 1).first_run;
    for (int word = 0; word < planes.words; ++word) {
      const RowWord& own = row[word];
      const RowWord& below = planes.row(y + 1)[word];
      const Word cracks = own.bits.opposite_to(below.bits);
      const Word continued = cracks & cracks << 1 & ~own.run_starts;
      for_each_bit(cracks & ~continued, [&](int x) {
        sink.add({word * kWordPx + x, y, gradient_at(own, x, true)},
                 1 + std::countr_one(continued >> x >> 1), strip.first_run + own.run_at(x),
                 first_run_below + below.run_at(x));
      });
    }
  }
}

}  // namespace tagd::cpu
