#include <bit>

#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"

namespace tagd::cpu {
namespace {

/// Files cracks under their blob pair.
class CrackSink {
 public:
  CrackSink(const Workspace& work, Strip& strip) : parents_(work.parents.data()), strip_(strip) {}

  /// Comes before that many calls of `add`, which does not check.
  void make_room(std::size_t spans) {
    if (size_ + spans > strip_.spans.size()) strip_.spans.resize((size_ + spans) * 3 / 2);
    spans_ = strip_.spans.data();
  }

  /// `run` holds the cracks' first pixels, and `next_run` their second ones.
  void add(Crack first, int count, std::uint32_t run, std::uint32_t next_run) {
    const std::uint64_t a = blob_of(parents_, run);
    const std::uint64_t b = blob_of(parents_, next_run);
    if (lesser(a, b) == kSmallBlob) return;
    ClusterTable::Entry& part = strip_.parts[lesser(a, b) << 32 | greater(a, b)];
    part.sums.add(first, count);
    spans_[size_] = {static_cast<std::uint16_t>(first.x), static_cast<std::uint16_t>(first.y),
                     static_cast<std::uint16_t>(count), first.gradient, part.head};
    part.head = size_++;
  }

  [[nodiscard]] int size() const { return size_; }

 private:
  const std::uint32_t* parents_;
  Strip& strip_;
  CrackSpan* spans_ = nullptr;
  std::int32_t size_ = 0;
};

Gradient gradient_at(const RowWord& word, int bit, bool between_rows) {
  return Crack::gradient_of(between_rows, (word.bits.white >> bit & 1) != 0);
}

void file_cracks(const Workspace& work, Strip& strip) {
  const ViewPlanes& planes = work.views[strip.view];
  CrackSink sink(work, strip);
  const std::uint32_t first_run = strip.first_run;
  for (int y = strip.first_row; y < strip.end_row; ++y) {
    sink.make_room(2 * static_cast<std::size_t>(planes.width));
    const RowWord* row = planes.row(y);
    for (int word = 0; word < planes.words; ++word) {
      const RowWord own = row[word];
      for_each_bit(own.bits.opposite_to(own.bits.from_right(row[word + 1].bits)), [&](int x) {
        const std::uint32_t run = first_run + own.run_at(x);
        sink.add({word * kWordPx + x, y, gradient_at(own, x, false)}, 1, run, run + 1);
      });
    }
    if (y + 1 == planes.height) break;

    const std::uint32_t first_run_below = Workspace::holder(strip, y + 1).first_run;
    for (int word = 0; word < planes.words; ++word) {
      const RowWord own = row[word];
      const RowWord below = planes.row(y + 1)[word];
      const Word cracks = own.bits.opposite_to(below.bits);
      const Word continued = cracks & cracks << 1 & ~own.run_starts;
      for_each_bit(cracks & ~continued, [&](int x) {
        sink.add({word * kWordPx + x, y, gradient_at(own, x, true)},
                 1 + std::countr_one(continued >> x >> 1), first_run + own.run_at(x),
                 first_run_below + below.run_at(x));
      });
    }
  }
  strip.span_count = sink.size();
}

}  // namespace

void find_boundaries(const Workspace& work, Strip& strip) {
  strip.parts.clear();
  with_best_instructions([&](SoloTeam) { file_cracks(work, strip); });
}

}  // namespace tagd::cpu
