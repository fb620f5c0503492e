#include "detect/families/family_table.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "detect/families/own_family.h"
#include "tagd/error.h"

namespace tagd {
namespace {

#include "detect/families/tables/aruco4x4.inc"
#include "detect/families/tables/aruco5x5.inc"
#include "detect/families/tables/aruco6x6.inc"
#include "detect/families/tables/aruco7x7.inc"
#include "detect/families/tables/arucoMip36h12.inc"
#include "detect/families/tables/arucoOriginal.inc"
#include "detect/families/tables/tag16h5.inc"
#include "detect/families/tables/tag25h9.inc"
#include "detect/families/tables/tag36h10.inc"
#include "detect/families/tables/tag36h11.inc"
#include "detect/families/tables/tagCircle21h7.inc"
#include "detect/families/tables/tagCircle49h12.inc"
#include "detect/families/tables/tagCustom48h12.inc"
#include "detect/families/tables/tagStandard41h12.inc"
#include "detect/families/tables/tagStandard52h13.inc"

constexpr auto kTag36h11Border2Cells = [] {
  auto cells = std::to_array(kTag36h11Cells);
  for (CellPosition& cell : cells) {
    ++cell.x;
    ++cell.y;
  }
  return cells;
}();

constexpr FamilyTable kTag36h11Border2 = {.name = "tag36h11Border2",
                                          .border_cells = kTag36h11.border_cells + 2,
                                          .total_cells = kTag36h11.total_cells + 2,
                                          .reversed_border = false,
                                          .min_distance_bits = kTag36h11.min_distance_bits,
                                          .bit_cells = kTag36h11Border2Cells,
                                          .codes = kTag36h11Codes,
                                          .border_thickness_cells = 2};

// In the order of Family.
constexpr std::array kTables = {
    &kTag16h5,        &kTag25h9,        &kTag36h10,         &kTag36h11,         &kTagCircle21h7,
    &kTagCircle49h12, &kTagCustom48h12, &kTagStandard41h12, &kTagStandard52h13, &kTag36h11Border2,
    &kAruco4x4Of50,   &kAruco4x4Of100,  &kAruco4x4Of250,    &kAruco4x4Of1000,   &kAruco5x5Of50,
    &kAruco5x5Of100,  &kAruco5x5Of250,  &kAruco5x5Of1000,   &kAruco6x6Of50,     &kAruco6x6Of100,
    &kAruco6x6Of250,  &kAruco6x6Of1000, &kAruco7x7Of50,     &kAruco7x7Of100,    &kAruco7x7Of250,
    &kAruco7x7Of1000, &kArucoOriginal,  &kArucoMip36h12};

constexpr auto kAprilTagFamilies = [] {
  std::array<Family, static_cast<std::size_t>(Family::kAruco4x4Of50)> families{};
  for (std::size_t i = 0; i < families.size(); ++i) families[i] = static_cast<Family>(i);
  return families;
}();

/// The users' families leave room below them for later releases. None is ever freed, and each is
/// whole before it is counted, so that a reader needs no lock.
constexpr std::size_t kFirstOwn = 150;
std::array<const OwnFamily*, 100> own_families;
std::atomic<std::size_t> own_count = 0;

}  // namespace

std::span<const Family> all_families() { return kAprilTagFamilies; }

std::vector<Family> known_families() {
  std::vector<Family> families;
  for (std::size_t i = 0; i < kTables.size(); ++i) families.push_back(static_cast<Family>(i));
  for (std::size_t i = 0; i < own_count; ++i)
    families.push_back(static_cast<Family>(kFirstOwn + i));
  return families;
}

Family define_family(const FamilyDefinition& definition) {
  if (std::ranges::count(kTables, definition.name, &FamilyTable::name) > 0)
    throw InputError("the family needs another name, since " + definition.name + " is built in");
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::size_t index = 0;
  while (index < own_count && own_families[index]->definition() != definition) ++index;
  if (index == own_families.size()) throw InputError("a process can define only 100 families");
  if (index == own_count) {
    own_families[index] = new OwnFamily(definition);
    ++own_count;
  }
  return static_cast<Family>(kFirstOwn + index);
}

const FamilyTable& family_table(Family family) {
  const auto index = static_cast<std::size_t>(family);
  if (index < kTables.size()) return *kTables[index];
  if (index >= kFirstOwn && index - kFirstOwn < own_count)
    return own_families[index - kFirstOwn]->table();
  throw InputError("unknown family number " + std::to_string(index));
}

int id_count(Family family) { return static_cast<int>(family_table(family).codes.size()); }

std::string_view family_name(Family family) { return family_table(family).name; }

Family parse_family(std::string_view name) {
  std::string known;
  std::optional<Family> found;
  for (const Family family : known_families()) {
    if (family_name(family) == name) found = family;
    known.append(known.empty() ? "" : ", ").append(family_name(family));
  }
  if (found) return *found;
  throw InputError("unknown family '" + std::string(name) + "'; the families are " + known);
}

std::vector<std::uint8_t> tag_bitmap(Family family, int id) {
  const FamilyTable& table = family_table(family);
  if (!has_id(family, id)) {
    throw InputError(std::string(table.name) + " has no id " + std::to_string(id) +
                     "; its ids are 0 to " + std::to_string(table.codes.size() - 1));
  }
  const int side = table.total_cells;
  const int origin = (side - table.border_cells) / 2;
  std::vector<std::uint8_t> cells(static_cast<std::size_t>(side) * side);
  const int white_ring = table.reversed_border ? origin : origin - 1;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (std::min({x, y, side - 1 - x, side - 1 - y}) == white_ring) cells[y * side + x] = 255;
    }
  }
  std::size_t bit = table.bit_cells.size();
  for (const CellPosition cell : table.bit_cells) {
    if ((table.codes[id] >> --bit & 1) != 0)
      cells[(origin + cell.y) * side + origin + cell.x] = 255;
  }
  return cells;
}

}  // namespace tagd
