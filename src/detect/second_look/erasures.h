#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "detect/core/codebook.h"
#include "detect/second_look/cell_fit.h"

namespace tagd::second_look {

/// Where the most cells that are neither black nor white, or are a border's wrong colour, lie
/// together.
struct Damage {
  Vec2 middle;  ///< In cells.
  float cells;
  float cells_elsewhere;
  bool may_be_pale;  ///< It shows on the border, or is brighter than white.
};

/// Reads a word from fitted cells, and gives up the bits where the tag is seen to be damaged. Those
/// are chosen before any code is looked at, so the chance of a match can be counted.
class ErasureReader {
 public:
  template <typename Team>
  TAGD_HOST_DEVICE Damage find_damage(const Team& team, const CellLights& lights,
                                      const CodebookView& book) {
    const int side = book.total_cells;
    team.for_each(side * side, [&](int cell) {
      const Cell at = book.cell(cell);
      errors_[cell] =
          book.is_known(at) ? std::abs(lights[cell] - (book.is_white_border(at) ? 1.0F : 0.0F)) : 0;
    });
    team.for_each(book.bits, [&](int bit) {
      const int cell = book.cell_of_bit[bit];
      errors_[cell] = 1.5F * lesser(std::abs(lights[cell]), std::abs(lights[cell] - 1));
    });
    team.for_each_alike(side * side, [&](int cell) {
      oddnesses_[cell] = static_cast<int>(kUnit * clamped(3 * (errors_[cell] - 0.15F), 0.0F, 1.0F));
    });
    ignore_missing_margin(team, book);
    int worst = 0;
    team.for_each(side * side, [&](int cell) {
      const Cell own = book.cell(cell);
      int sum = 0;
      for (int y = greater(own.y - 2, 0); y < lesser(own.y + 3, side); ++y) {
        for (int x = greater(own.x - 2, 0); x < lesser(own.x + 3, side); ++x)
          sum += oddnesses_[y * side + x] * (9 - squared(x - own.x) - squared(y - own.y));
      }
      worst = greater(worst, sum * 256 + cell);
    });
    const Cell center = book.cell(team.most(worst) % 256);
    constexpr int kReachSquared = 13;
    std::array<int, 5> sums{};
    team.for_each(side * side, [&](int cell) {
      const Cell at = book.cell(cell);
      const int own = squared(at.x - center.x) + squared(at.y - center.y) <= kReachSquared
                          ? oddnesses_[cell]
                          : 0;
      const bool is_pale = book.depth(at) == 0 || lights[cell] > 1;
      sums = {sums[0] + own * at.x, sums[1] + own * at.y, sums[2] + own,
              sums[3] + oddnesses_[cell] - own, sums[4] + (is_pale ? own : 0)};
    });
    sums = team.sums(sums);
    const auto total = static_cast<float>(greater(sums[2], 1));
    return {to_vec2(sums[0], sums[1]) * (1 / total), total / kUnit,
            static_cast<float>(sums[3]) / kUnit,
            static_cast<float>(sums[4]) >= kMinPaleCells * kUnit};
  }

  /// After `find_damage` on the same lights. Unless the cells are plain to see, what is odd about
  /// them may be the fit's own error. The match counts erased bits too, where they are wrong.
  template <typename Team>
  TAGD_HOST_DEVICE CodeMatch read(const Team& team, const CellLights& lights,
                                  const CodebookView& book, const Damage& damage, bool is_plain) {
    team.for_each(book.bits, [&](int bit) {
      const int cell = book.cell_of_bit[bit];
      const Cell at = book.cell(cell);
      const float apart =
          damage.cells < kMinDamageCells ? kFarCells : length(to_vec2(at.x, at.y) - damage.middle);
      trusts_[bit] = lesser(apart, kFarCells) - 3 * lesser(errors_[cell], 0.75F);
    });
    std::uint64_t word = 0;
    std::uint64_t mirrored = 0;
    std::uint64_t few = 0;
    std::uint64_t many = 0;
    std::uint64_t excused = 0;
    int vague = 0;
    team.for_each(book.bits, [&](int bit) {
      const int rank = trusts_[bit] > kMaxErasedTrust ? book.bits : rank_of(bit, book);
      const int cell = book.cell_of_bit[bit];
      const Cell at = book.cell(cell);
      word |= static_cast<std::uint64_t>(lights[cell] > 0.5F) << bit;
      mirrored |= static_cast<std::uint64_t>(lights[at.x * book.total_cells + at.y] > 0.5F) << bit;
      few |= static_cast<std::uint64_t>(rank < book.erasures.few) << bit;
      many |= static_cast<std::uint64_t>(rank < book.erasures.many) << bit;

      const bool may_be_covered = rank < book.erasures.many && damage.cells >= kMinCoverCells &&
                                  (damage.may_be_pale || (lights[cell] > 0.5F) == book.reversed);
      excused |= static_cast<std::uint64_t>(may_be_covered || oddnesses_[cell] > kUnit / 2) << bit;
      vague += static_cast<int>(std::abs(lights[cell] - 0.5F) < kVagueLight &&
                                rank >= book.erasures.many);
    });
    if (team.sum(vague) > kMaxVagueBits) return {};
    word = team.sum(word);
    few = team.sum(few);
    many = team.sum(many);
    const CodeMatch match = look_up(team, book, word, few, many);
    if (!match.found()) return {};
    // Beyond what any tag may have wrong, each wrong bit needs a cause that can be seen.
    const std::uint64_t wrong = word ^ book.as_read(match);
    if (match.hamming() > book.max_hamming && (!is_plain || (wrong & ~team.sum(excused)) != 0))
      return {};
    // Some codes are, in a mirror, within a few bits of another.
    return book.look_up(team, team.sum(mirrored)).hamming() < match.hamming() ? CodeMatch{} : match;
  }

 private:
  static constexpr float kUnit = 64;
  static constexpr float kMinDamageCells = 2;
  /// A bit is trusted by its distance from the damage, up to this, less its own error.
  static constexpr float kFarCells = 4;
  static constexpr float kMaxErasedTrust = 3.3F;
  static constexpr float kVagueLight = 0.2F;  ///< From grey.
  static constexpr int kMaxVagueBits = 3;
  static constexpr float kMinCoverCells = 2.5F;
  static constexpr float kMinPaleCells = 0.5F;
  static constexpr float kMinMissingShare = 0.5F;

  /// A margin that is mostly odd was cut off, and tells nothing of what lies over the tag.
  template <typename Team>
  TAGD_HOST_DEVICE void ignore_missing_margin(const Team& team, const CodebookView& book) {
    int odd = 0;
    team.for_each(book.cell_count(), [&](int cell) {
      odd += book.depth(book.cell(cell)) == -1 ? oddnesses_[cell] : 0;
    });
    if (static_cast<float>(team.sum(odd)) <
        kMinMissingShare * kUnit * static_cast<float>(4 * book.border_cells + 4))
      return;
    team.for_each(book.cell_count(), [&](int cell) {
      if (book.depth(book.cell(cell)) == -1) oddnesses_[cell] = 0;
    });
  }

  /// From 0 for the least trusted.
  [[nodiscard]] TAGD_HOST_DEVICE int rank_of(int bit, const CodebookView& book) const {
    int rank = 0;
    for (int other = 0; other < book.bits; ++other)
      rank += static_cast<int>(other < bit ? trusts_[other] <= trusts_[bit]
                                           : trusts_[other] < trusts_[bit]);
    return rank;
  }

  template <typename Team>
  TAGD_HOST_DEVICE static CodeMatch look_up(const Team& team, const CodebookView& book,
                                            std::uint64_t word, std::uint64_t few,
                                            std::uint64_t many) {
    const int most_wrong = book.erasures.few < 0 ? 0 : 1;
    std::uint32_t best = CodeMatch::kNone;
    for (int turns = 0; turns < 4; ++turns) {
      const std::uint64_t upright = book.turned(word, turns);
      const std::uint64_t without_few = ~book.turned(few, turns);
      const std::uint64_t without_many = ~book.turned(many, turns);
      team.for_each(book.code_count, [&](int id) {
        const std::uint64_t wrong = book.codes[id] ^ upright;
        if ((wrong & without_many) == 0 || count_bits(wrong & without_few) <= most_wrong)
          best = lesser(best, CodeMatch::of(count_bits(wrong), id, turns).packed);
      });
    }
    return {team.least(best)};
  }

  CellLights errors_;
  std::array<int, kMaxTagCells * kMaxTagCells> oddnesses_;  ///< Up to kUnit.
  std::array<float, kMaxCodeBits> trusts_;
};

}  // namespace tagd::second_look
