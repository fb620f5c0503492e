#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "detect/core/codebook.h"
#include "detect/families/family_table.h"
#include "tagd/family.h"

namespace tagd {

/// The share of all words that are within `hamming` bits of a code, in any of its turns.
double chance_of_match(Family family, int hamming);

/// Beyond them, a word might be nearer to another code.
int most_correctable_bits(Family family);

/// The most bits, up to two, that can be corrected while about one random word in 10,000 or fewer
/// passes for a tag.
int default_max_hamming(Family family);

/// The most that the second look may leave out, while a random word passes for a tag no more often
/// than with `max_hamming` corrected bits, and at most once in 40,000 times.
Erasures affordable_erasures(Family family, int max_hamming);

/// How the tags of a family appear in a frame.
struct TagLook {
  bool is_inverted = false;
  bool is_mirrored = false;
};

/// Owns the look-up tables of one family: about 1.7 MB for the largest.
class Codebook {
 public:
  /// Throws InputError if the family cannot correct that many bits.
  Codebook(Family family, std::optional<int> max_hamming, int index_in_plan = 0, TagLook look = {});

  void forgo_second_look() { shape_.erasures = {-1, -1}; }

  /// Its pointers are to host memory, and last as long as this codebook stays where it is.
  [[nodiscard]] CodebookView view() const;

  [[nodiscard]] std::span<const std::uint64_t> codes() const { return codes_; }
  [[nodiscard]] std::span<const std::uint32_t> bucket_starts() const { return bucket_starts_; }
  [[nodiscard]] std::span<const std::uint16_t> bucket_ids() const { return bucket_ids_; }

 private:
  void map_cells(const FamilyTable& table);
  void disguise(const FamilyTable& table, TagLook look);
  void fill_buckets();

  CodebookView shape_{};
  std::vector<std::uint64_t> codes_;
  std::vector<std::uint32_t> bucket_starts_;
  std::vector<std::uint16_t> bucket_ids_;
};

}  // namespace tagd
