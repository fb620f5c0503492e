
#include <algorithm>
#include <array>
#include <cmath>

#include "base/log.h"
#include "calibrate/board/board_artwork.h"
#include "cli/board_flags.h"
#include "cli/output_file.h"
#include "draw/bundle_art.h"
#include "draw/sheet_files.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "pose/checks.h"

namespace tagd {
namespace {

constexpr double kMmPerM = 1000;
constexpr double kUsualTagMm = 165.1;  ///< FRC's.
constexpr double kUsualPadM = 0.5;
constexpr double kMaxSideMm = 5000;  ///< PDF's pages end at 200 inches.
constexpr std::size_t kMaxPages = 1000;

constexpr auto kPapers =
    std::to_array<std::optional<Paper>>({kA4, kLetter, kA3, kTabloid, std::nullopt});

struct PrintTable : SettingTable {
  Setting<std::vector<int>> ids = flag("ids", ids_up_to(UINT16_MAX), kUnset, "The tags to print.");
  Setting<PadKind> pad =
      flag("pad", one_of<PadKind>({"beside", "inside"}), kUnset,
           "Makes a landing pad with small tags beside or inside a large one of --tag_size, by "
           "default 0.5 m, and writes its bundle file too.");
  Setting<BundleFiles> bundle =
      flag("bundle", ValueType<BundleFiles>{"FILE or NAME=FILE", some_bundles().parse}, kUnset,
           "A flat bundle to draw.");
  Setting<std::size_t> paper =
      flag("paper", one_of<std::size_t>({"a4", "letter", "a3", "tabloid", "fit"}),
           otherwise("a4, but fit for a pad or a bundle"),
           "The page's size; fit is as large as it takes.");
  Setting<std::filesystem::path> out =
      flag("out", a_path("a .pdf or .svg file"),
           otherwise("tags.pdf, board.pdf, pad.pdf or bundle.pdf"), "What to write.");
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
  if (ids.empty())
    throw UsageError("nothing to print; give --ids for tags, or --board, --pad or --bundle");
  if (ids.size() > kMaxPages) throw UsageError("--ids: a file takes at most 1000 tags");
  const double size_m = flags.find(kBoard.tag_size).value_or(usual_size_mm(family) / kMmPerM);
  check_range("the tag size in metres", size_m, 0.001, 2);
  std::vector<Artwork> tags;
  for (const int id : ids) tags.push_back(tag_artwork(family, id, size_m * kMmPerM));
  return tags;
}

void check_fits_a_page(const Artwork& artwork, const std::string& subject) {
  check_range(subject + "'s longer side in millimetres",
              std::max(artwork.width_mm, artwork.height_mm) + 2 * artwork.clear_mm, 0, kMaxSideMm);
}

Artwork artwork_of(const Board& board) {
  const Artwork artwork = board_artwork(board, "tagd calibrate " + flags_of(board) + " INPUT");
  check_fits_a_page(artwork, "the board");
  return artwork;
}

/// `tag_size_m` is what --tag_size stands at, if that scales the artwork.
Sheet sheet_of(const Artwork& artwork, const std::optional<Paper>& paper,
               std::optional<double> tag_size_m) try {
  return lay_out(artwork, paper);
} catch (const InputError& error) {
  std::string cure = "make it smaller";
  if (tag_size_m) {
    const double fitting_mm = std::floor(room_for(artwork, *paper) * *tag_size_m * kMmPerM);
    cure += ", as with --tag_size=" + length_text(fitting_mm / kMmPerM);
  }
  throw UsageError(error.what() + ("; " + cure) + ", or give a larger --paper");
}

Bundle pad_of(const SettingValues& flags) {
  allow_only_board_flags(flags, {"family", "tag_size", "first_id"}, "a pad");
  const PadKind kind = flags[kPrint.pad];
  const double size_m = flags.find(kBoard.tag_size).value_or(kUsualPadM);
  check_range("the tag size in metres", size_m, 0.02, 2);
  const Family usual = kind == PadKind::kInside ? Family::kTagCustom48h12 : Family::kTag36h11;
  return {"pad", landing_pad(kind, flags.find(kBoard.family).value_or(usual),
                             static_cast<int>(flags[kBoard.first_id]), size_m)};
}

/// The flags give what its file leaves open.
Bundle bundle_of(const SettingValues& flags) {
  allow_only_board_flags(flags, {"family", "tag_size"}, "a bundle");
  if (flags[kPrint.bundle].bundles.size() != 1) throw UsageError("--bundle: give one at a time");
  Bundle bundle = flags[kPrint.bundle].bundles.front();
  if (bundle.layout.tags.size() > kMaxPages) throw UsageError("--bundle: it has over 1000 tags");
  for (LayoutTag& tag : bundle.layout.tags) {
    if (!tag.family) tag.family = flags.find(kBoard.family).value_or(Family::kTag36h11);
    if (!tag.size_m) tag.size_m = flags.find(kBoard.tag_size);
    if (!tag.size_m)
      throw UsageError("the bundle has no size for tag " + std::to_string(tag.id) +
                       "; give --tag_size");
  }
  check_layout(bundle.layout);
  return bundle;
}

struct Print {
  std::vector<Artwork> artworks;
  std::string usual_name;
  std::optional<Bundle> bundle = {};
};

Print print_of(const SettingValues& flags) try {
  if (flags.has(kPrint.pad) || flags.has(kPrint.bundle)) {
    if (flags.has(kPrint.ids) || flags.has(kPrint.pad) == flags.has(kPrint.bundle))
      throw UsageError("give only one of --ids, --pad and --bundle");
    const Bundle bundle = flags.has(kPrint.pad) ? pad_of(flags) : bundle_of(flags);
    const Artwork artwork = bundle_artwork(bundle);
    check_fits_a_page(artwork, "the bundle");
    return {{artwork}, flags.has(kPrint.pad) ? "pad.pdf" : "bundle.pdf", bundle};
  }
  if (!flags.has(kBoard.board)) return {tag_artworks(flags), "tags.pdf"};
  if (flags.has(kPrint.ids)) throw UsageError("--ids does not apply to a board; see --first_id");
  return {{artwork_of(board_of(flags))}, "board.pdf"};
} catch (const InputError& error) {
  throw UsageError(error.what());
}

int print(const Arguments& arguments) {
  arguments.refuse_operands("see --ids and --out");
  const SettingValues flags = arguments.values_of(joined({kBoard.rows, kPrint.rows}));
  const auto [artworks, usual_name, bundle] = print_of(flags);
  const std::optional<Paper> paper =
      bundle && !flags.has(kPrint.paper) ? std::nullopt : kPapers.at(flags[kPrint.paper]);
  std::vector<Sheet> sheets;
  std::optional<double> tag_size_m;
  if (flags.has(kPrint.ids)) tag_size_m = flags.find(kBoard.tag_size);
  if (flags.has(kPrint.pad)) tag_size_m = flags.find(kBoard.tag_size).value_or(kUsualPadM);
  for (const Artwork& artwork : artworks) sheets.push_back(sheet_of(artwork, paper, tag_size_m));

  const OutputFile file(flags.find(kPrint.out).value_or(usual_name), flags[kPrint.overwrite]);
  const bool is_svg = file.path().extension() == ".svg";
  if (!is_svg && file.path().extension() != ".pdf") {
    throw UsageError("--out: the name must end in .pdf or .svg");
  }
  if (is_svg && sheets.size() > 1) throw UsageError("an SVG holds one tag; a PDF holds several");
  std::string usage = artworks[0].note;
  if (flags.has(kPrint.pad)) {
    const OutputFile layout(std::filesystem::path(file.path()).replace_extension(".json"),
                            flags[kPrint.overwrite]);
    layout.write(to_json(bundle->layout));
    usage = "--bundle=pad=" + layout.path().string();
  } else if (bundle) {
    usage = "--bundle=" + bundle->name + '=' + flags[kPrint.bundle].files.front().string();
    if (const auto size_m = flags.find(kBoard.tag_size))
      usage += " --tag_size=" + length_text(*size_m);
  }
  // As it was given, since it may be a file.
  if (const auto family = arguments.flags.find("family"); family != arguments.flags.end()) {
    const std::string named = "--family=" + std::string(family_name(flags[kBoard.family]));
    const std::size_t at = usage.find(named);
    if (at != std::string::npos) usage.replace(at, named.size(), "--family=" + family->second);
    if (bundle) usage += " --family=" + family->second;
  }
  file.write(is_svg ? to_svg(sheets[0]) : to_pdf(sheets));
  log_info("wrote " + file.path().string() + "; print it at 100%, and check its ruler");
  if (bundle && !paper) {
    log_info("it needs paper of " + length_text(sheets[0].paper.width_mm) + " x " +
             length_text(sheets[0].paper.height_mm) + " mm");
  }
  log_info("use it with: " + usage);
  return kExitSuccess;
}

}  // namespace

Command print_command() {
  return {.name = "print",
          .operands = "",
          .summary = "Make tags, a calibration board or a landing pad to print, as PDF or SVG.",
          .details = "Give --ids for tags, one to a page, or else --board, --pad or --bundle.",
          .rows = joined({kBoard.rows, kPrint.rows, {&kService.log_level}}),
          .run = print};
}

}  // namespace tagd
