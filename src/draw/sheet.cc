#include "draw/sheet.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "detect/families/family_table.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr double kMmPerInch = 25.4;
constexpr double kUnprintableMm = 6.5;  ///< Along each edge of the paper, in usual printers.
constexpr double kTextMarginMm = 12;
constexpr double kFooterMm = 30;
constexpr double kMeasureMm = 10;  ///< The height of the marks that show a tag's size.
constexpr double kLineMm = 0.2;
constexpr double kTextMm = 3;
constexpr double kSmallTextMm = 2.2;
constexpr double kLetterWidth = 0.52;  ///< In text sizes: a little over Helvetica's mean.

double height_below_mm(const Artwork& artwork) {
  return kFooterMm + (artwork.measured_mm > 0 ? kMeasureMm : 0);
}

double room_upright(const Artwork& artwork, Paper paper) {
  const double height_mm = paper.height_mm - height_below_mm(artwork);
  return std::min({paper.width_mm / (artwork.width_mm + 2 * artwork.clear_mm),
                   (paper.width_mm - 2 * kUnprintableMm) / artwork.width_mm,
                   height_mm / (artwork.height_mm + 2 * artwork.clear_mm),
                   (height_mm - kUnprintableMm) / (artwork.height_mm + artwork.clear_mm)});
}

Paper turned(Paper paper) { return {paper.height_mm, paper.width_mm}; }

Paper paper_for(const Artwork& artwork, const std::optional<Paper>& paper) {
  if (!paper) {
    const double margin_mm = std::max(artwork.clear_mm, kUnprintableMm);
    return {std::ceil(std::max(artwork.width_mm + 2 * margin_mm, kA4.width_mm)),
            std::ceil(artwork.height_mm + 2 * margin_mm + height_below_mm(artwork))};
  }
  if (room_upright(artwork, *paper) >= 1) return *paper;
  if (room_upright(artwork, turned(*paper)) >= 1) return turned(*paper);
  throw InputError("it does not fit on the paper, which has room for " +
                   std::to_string(static_cast<int>(100 * room_for(artwork, *paper))) +
                   "% of that size");
}

void add_tick(Sheet& sheet, double x_mm, double top_mm, double length_mm) {
  sheet.ink.push_back(rectangle(x_mm - kLineMm / 2, top_mm, kLineMm, length_mm));
}

void add_centered(Sheet& sheet, Point middle, double size_mm, const std::string& text) {
  const double width_mm = kLetterWidth * size_mm * static_cast<double>(text.size());
  sheet.labels.push_back({{middle.x - width_mm / 2, middle.y}, size_mm, text});
}

/// Two ticks in line with the measured edges, and the length between them.
void add_measure(Sheet& sheet, double top_mm, double length_mm) {
  const double middle_mm = sheet.paper.width_mm / 2;
  add_tick(sheet, middle_mm - length_mm / 2, top_mm, 5);
  add_tick(sheet, middle_mm + length_mm / 2, top_mm, 5);
  sheet.ink.push_back(rectangle(middle_mm - length_mm / 2, top_mm + 3.5, length_mm, kLineMm));
  add_centered(sheet, {middle_mm, top_mm + 8.5}, kTextMm,
               "tag size: " + length_text(length_mm) + " mm");
}

/// Millimetres above its line, and eighths of an inch below.
void add_ruler(Sheet& sheet, Point zero) {
  sheet.ink.push_back(rectangle(zero.x, zero.y - kLineMm / 2, 4 * kMmPerInch, kLineMm));
  for (int mm = 0; mm <= 100; ++mm) {
    const double length_mm = mm % 10 == 0 ? 3 : mm % 5 == 0 ? 2 : 1.2;
    add_tick(sheet, zero.x + mm, zero.y - length_mm, length_mm);
    if (mm % 10 != 0) continue;
    add_centered(sheet, {zero.x + mm, zero.y - 3.6}, kSmallTextMm, std::to_string(mm));
  }
  for (int eighth = 0; eighth <= 32; ++eighth) {
    const double x_mm = zero.x + eighth * kMmPerInch / 8;
    add_tick(sheet, x_mm, zero.y, eighth % 8 == 0 ? 3 : eighth % 4 == 0 ? 2 : 1.2);
    if (eighth % 8 != 0) continue;
    add_centered(sheet, {x_mm, zero.y + 5.2}, kSmallTextMm, std::to_string(eighth / 8));
  }
  sheet.labels.insert(sheet.labels.end(),
                      {{{zero.x + 104, zero.y - 3.6}, kSmallTextMm, "mm"},
                       {{zero.x + 104, zero.y + 5.2}, kSmallTextMm, "in"},
                       {{zero.x + 114, zero.y - 1}, kTextMm, "Print at 100%, or \"actual size\"."},
                       {{zero.x + 114, zero.y + 3}, kTextMm, "Then hold a ruler to this one."}});
}

void add_footer(Sheet& sheet, const Artwork& artwork) {
  const double top_mm = sheet.paper.height_mm - kFooterMm;
  const double room_mm = sheet.paper.width_mm - 2 * kTextMarginMm;
  const double note_mm =
      std::min(kTextMm, room_mm / (kLetterWidth * static_cast<double>(artwork.note.size() + 1)));
  sheet.labels.push_back({{kTextMarginMm, top_mm + 4.5}, 4.5, artwork.title});
  sheet.labels.push_back({{kTextMarginMm, top_mm + 9.5}, note_mm, artwork.note});
  add_ruler(sheet, {kTextMarginMm, top_mm + 18});
}

}  // namespace

Quadrangle rectangle(double left, double top, double width, double height) {
  return {{{left, top + height}, {left + width, top + height}, {left + width, top}, {left, top}}};
}

std::string length_text(double length) {
  std::array<char, 32> text;
  const double rounded = std::round(length * 1e6) / 1e6;
  char* const last = text.data() + text.size();
  return {text.data(), std::to_chars(text.data(), last, rounded, std::chars_format::fixed).ptr};
}

Artwork tag_artwork(Family family, int id, double size_mm) {
  const FamilyTable& table = family_table(family);
  const std::vector<std::uint8_t> cells = tag_bitmap(family, id);
  const double cell_mm = size_mm / table.border_cells;
  const int blank = table.reversed_border ? 0 : 1;  // The white border is the clear paper.
  const double side_mm = (table.total_cells - 2 * blank) * cell_mm;
  const std::string name(table.name);
  Artwork artwork = {
      .ink = {},
      .width_mm = side_mm,
      .height_mm = side_mm,
      .clear_mm = table.reversed_border ? cell_mm / 2 : cell_mm,
      .measured_mm = size_mm,
      .title = name + ", id " + std::to_string(id),
      .note = "--family=" + name + " --tag_size=" + length_text(size_mm / 1000) +
              (table.reversed_border
                   ? ". The size is that of the white frame, outside."
                   : ". The size is that of the black square. Keep a white margin of " +
                         length_text(std::ceil(cell_mm)) + " mm.")};
  for (int y = 0; y < table.total_cells; ++y) {
    for (int x = 0; x < table.total_cells; ++x) {
      if (cells[y * table.total_cells + x] != 0) continue;
      artwork.ink.push_back(
          rectangle((x - blank) * cell_mm, (y - blank) * cell_mm, cell_mm, cell_mm));
    }
  }
  return artwork;
}

double room_for(const Artwork& artwork, Paper paper) {
  return std::max(room_upright(artwork, paper), room_upright(artwork, turned(paper)));
}

Sheet lay_out(const Artwork& artwork, const std::optional<Paper>& paper) {
  Sheet sheet = {paper_for(artwork, paper), artwork.ink, {}};
  const double highest_mm = std::max(artwork.clear_mm, kUnprintableMm);
  const double lowest_mm =
      sheet.paper.height_mm - height_below_mm(artwork) - artwork.clear_mm - artwork.height_mm;
  const Point origin = {(sheet.paper.width_mm - artwork.width_mm) / 2,
                        (highest_mm + lowest_mm) / 2};
  for (Quadrangle& shape : sheet.ink) {
    for (Point& corner : shape) corner = {origin.x + corner.x, origin.y + corner.y};
  }
  if (artwork.measured_mm > 0) {
    add_measure(sheet, origin.y + artwork.height_mm + artwork.clear_mm, artwork.measured_mm);
  }
  add_footer(sheet, artwork);
  return sheet;
}

}  // namespace tagd
