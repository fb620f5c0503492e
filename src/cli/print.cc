
#include <algorithm>
#include <array>
#include <cmath>

#include "base/log.h"
#include "cli/board_flags.h"
#include "cli/output_file.h"
#include "draw/sheet_files.h"
#include "pipeline/settings/service_table.h"
#include "pose/checks.h"

namespace tagd {
namespace {

constexpr double kMmPerM = 1000;
constexpr double kUsualTagMm = 165.1;  ///< FRC's.
constexpr double kMaxSideMm = 5000;    ///< PDF's pages end at 200 inches.
constexpr std::size_t kMaxPages = 1000;

constexpr auto kPapers =
    std::to_array<std::optional<Paper>>({kA4, kLetter, kA3, kTabloid, std::nullopt});

struct PrintTable : SettingTable {
  Setting<std::vector<int>> ids = flag("ids", ids_up_to(UINT16_MAX), kUnset, "The tags to print.");
  Setting<std::size_t> paper =
      flag("paper", one_of<std::size_t>({"a4", "letter", "a3", "tabloid", "fit"}), usually("a4"),
           "The page's size; fit is as large as it takes.");
  Setting<std::filesystem::path> output =
      flag("output", a_path("a .pdf or .svg file"), otherwise("tags.pdf or board.pdf"),
           "What to write.");
  Setting<bool> overwrite =
      flag("overwrite", a_switch(), kUnset, "Replaces that file if it exists.");
};

const PrintTable kPrint;

/// FRC's size if that fits on both A4 and Letter, and else the most centimetres that do.
double usual_size_mm(Family family) {
  const Artwork artwork = tag_artwork(family, 0, kUsualTagMm);
  const double room = std::min(room_for(artwork, kA4), room_for(artwork, kLetter));
  return room >= 1 ? kUsualTagMm : 10 * std::floor(room * kUsualTagMm / 10);
}

std::vector<Artwork> tag_artworks(const SettingValues& flags) {
  allow_only_board_flags(flags, {"family", "tag_size"}, "single tags");
  const Family family = flags.find(kBoard.family).value_or(Family::kTag36h11);
  const std::vector<int>& ids = flags[kPrint.ids];
  if (ids.empty()) throw UsageError("nothing to print; give --ids for tags, or --board");
  if (ids.size() > kMaxPages) throw UsageError("--ids: a file takes at most 1000 tags");
  const double size_m = flags.find(kBoard.tag_size).value_or(usual_size_mm(family) / kMmPerM);
  check_range("the tag size in metres", size_m, 0.001, 2);
  std::vector<Artwork> tags;
  for (const int id : ids) tags.push_back(tag_artwork(family, id, size_m * kMmPerM));
  return tags;
}

Artwork board_artwork(const Board& board) {
  Artwork artwork = {.ink = board_ink(board),
                     .width_mm = board.extent_m().x * kMmPerM,
                     .height_mm = board.extent_m().y * kMmPerM,
                     .clear_mm = board.pitch_m * kMmPerM / 2,
                     .title = "Calibration board: fix it to something flat and stiff",
                     .note = "tagd calibrate " + flags_of(board) + " INPUT"};
  check_range("the board's longer side in millimetres",
              std::max(artwork.width_mm, artwork.height_mm) + 2 * artwork.clear_mm, 0, kMaxSideMm);
  for (Quadrangle& shape : artwork.ink) {
    for (Point& corner : shape) corner = {corner.x * kMmPerM, corner.y * kMmPerM};
  }
  return artwork;
}

Sheet sheet_of(const Artwork& artwork, const std::optional<Paper>& paper) try {
  return lay_out(artwork, paper);
} catch (const InputError& error) {
  throw UsageError(std::string(error.what()) + "; make it smaller, or give a larger --paper");
}

std::vector<Artwork> artworks_of(const SettingValues& flags) try {
  if (!flags.has(kBoard.board)) return tag_artworks(flags);
  if (flags.has(kPrint.ids)) throw UsageError("--ids does not apply to a board; see --first_id");
  return {board_artwork(board_of(flags))};
} catch (const InputError& error) {
  throw UsageError(error.what());
}

int print(const Arguments& arguments) {
  if (!arguments.operands.empty()) {
    throw UsageError("unexpected argument '" + arguments.operands[0] + "'; see --ids and --output");
  }
  const SettingValues flags = arguments.values_of(joined({kBoard.rows, kPrint.rows}));
  const std::vector<Artwork> artworks = artworks_of(flags);
  std::vector<Sheet> sheets;
  for (const Artwork& artwork : artworks)
    sheets.push_back(sheet_of(artwork, kPapers.at(flags[kPrint.paper])));

  const char* usual_name = flags.has(kBoard.board) ? "board.pdf" : "tags.pdf";
  const OutputFile file(flags.find(kPrint.output).value_or(usual_name), flags[kPrint.overwrite]);
  const bool is_svg = file.path().extension() == ".svg";
  if (!is_svg && file.path().extension() != ".pdf") {
    throw UsageError("--output: the name must end in .pdf or .svg");
  }
  if (is_svg && sheets.size() > 1) throw UsageError("an SVG holds one tag; a PDF holds several");
  file.write(is_svg ? to_svg(sheets[0]) : to_pdf(sheets));
  log_info("wrote " + file.path().string() + "; print it at 100%, and check its ruler");
  log_info("use it with: " + artworks[0].note);
  return kExitSuccess;
}

}  // namespace

Command print_command() {
  return {.name = "print",
          .operands = "",
          .summary = "Make tags or a calibration board to print, as PDF or SVG.",
          .details = "Give --ids for tags, one to a page, or --board for a board.",
          .rows = joined({kBoard.rows, kPrint.rows, {&kService.log_level}}),
          .run = print};
}

}  // namespace tagd
