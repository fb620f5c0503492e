#include <gflags/gflags.h>

#include <algorithm>
#include <cmath>

#include "cli/board_flags.h"
#include "cli/detector_flags.h"
#include "cli/flags.h"
#include "cli/log.h"
#include "cli/output_file.h"
#include "draw/sheet_files.h"
#include "pose/checks.h"

DEFINE_string(paper, "a4",
              "a4 (default), letter, a3, tabloid, or fit: a page as large as it takes.");

namespace tagd {
namespace {

constexpr double kMmPerM = 1000;
constexpr double kUsualTagMm = 165.1;  ///< FRC's.
constexpr double kMaxSideMm = 5000;    ///< PDF's pages end at 200 inches.
constexpr std::size_t kMaxPages = 1000;

std::optional<Paper> paper_from_flag() {
  return choose<std::optional<Paper>>(
      "paper", FLAGS_paper,
      {{"a4", kA4}, {"letter", kLetter}, {"a3", kA3}, {"tabloid", kTabloid}, {"fit", {}}});
}

/// FRC's size if that fits on both A4 and Letter, and else the most centimetres that do.
double usual_size_mm(Family family) {
  const Artwork artwork = tag_artwork(family, 0, kUsualTagMm);
  const double room = std::min(room_for(artwork, kA4), room_for(artwork, kLetter));
  return room >= 1 ? kUsualTagMm : 10 * std::floor(room * kUsualTagMm / 10);
}

std::vector<Artwork> tags_from_flags() {
  allow_only_board_flags({"family", "tag_size"}, "single tags");
  const Family family = family_flag(Family::kTag36h11);
  const std::vector<int> ids = ids_from_flag();
  if (ids.empty()) throw UsageError("nothing to print; give --ids for tags, or --board");
  if (ids.size() > kMaxPages) throw UsageError("--ids: a file takes at most 1000 tags");
  const double size_m = number_flag("tag_size", usual_size_mm(family) / kMmPerM);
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

Sheet sheet_of(const Artwork& artwork) try {
  return lay_out(artwork, paper_from_flag());
} catch (const InputError& error) {
  throw UsageError(std::string(error.what()) + "; make it smaller, or give a larger --paper");
}

std::vector<Artwork> artworks_from_flags() try {
  if (!is_flag_set("board")) return tags_from_flags();
  if (is_flag_set("ids")) throw UsageError("--ids does not apply to a board; see --first_id");
  return {board_artwork(board_from_flags())};
} catch (const InputError& error) {
  throw UsageError(error.what());
}

int print(std::span<const std::string> operands) {
  if (!operands.empty()) {
    throw UsageError("unexpected argument '" + operands[0] + "'; see --ids and --output");
  }
  const std::vector<Artwork> artworks = artworks_from_flags();
  std::vector<Sheet> sheets(artworks.size());
  std::ranges::transform(artworks, sheets.begin(), sheet_of);

  const OutputFile file = OutputFile::from_flags(is_flag_set("board") ? "board.pdf" : "tags.pdf");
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
  return with_board_flags(
      {.name = "print",
       .operands = "",
       .summary = "Make tags or a calibration board to print, as PDF or SVG.",
       .details = "Give --ids for tags, one to a page, or --board for a board.",
       .flags = {"ids", "paper"},
       .run = print,
       .flag_help = {
           {"ids", "The tags to print, such as 1,2,10-22."},
           {"family", "One family. Default: tag36h11; in an aprilgrid, Kalibr's tag36h11Border2."},
           {"tag_size",
            "Metres along a tag's side, between its corners. Default: 0.1651, or less if that does "
            "not fit on A4; in an aprilgrid, 0.022."},
           {"output", "A .pdf or .svg file. Default: tags.pdf or board.pdf."}}});
}

}  // namespace tagd
