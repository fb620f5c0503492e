#include "tagd/family_file.h"

#include "base/document/document.h"
#include "base/document/document_file.h"
#include "base/text.h"

namespace tagd {
namespace {

/// Each marker is a text of its cells by rows, with 1 for white.
FamilyDefinition from_opencv(const Value& file) {
  const int side = file["markersize"].integer();
  if (side < 3 || side > 7) file["markersize"].refuse("must be from 3 to 7");
  FamilyDefinition family = {{}, side + 2, side + 4};
  for (int cell = 0; cell < side * side; ++cell)
    family.bit_cells.push_back({1 + cell % side, 1 + cell / side});
  const int count = file["nmarkers"].integer();
  if (count > 10'000) file["nmarkers"].refuse("must be at most 10000");
  for (int id = 0; id < count; ++id) {
    const Value marker = file["marker_" + std::to_string(id)];
    std::string bits = marker.text();
    std::erase(bits, '"');  // As its XML has them.
    if (bits.size() != family.bit_cells.size() || bits.find_first_not_of("01") != std::string::npos)
      marker.refuse("is not " + std::to_string(side * side) + " of the digits 0 and 1");
    family.codes.push_back(std::stoull(bits, nullptr, 2));
  }
  return family;
}

/// As in C, such as 0x27c8UL.
std::uint64_t code_of(const Value& value) {
  std::string_view text = value.text();
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex) text.remove_prefix(2);
  text = text.substr(0, text.find_last_not_of("ULul") + 1);
  if (const auto code = parse_integer<std::uint64_t>(text, is_hex ? 16 : 10)) return *code;
  value.refuse("is not a code such as 0x27c8");
}

FamilyDefinition from_apriltag(const Value& file) {
  file.allow_only({"name", "width_at_border", "total_width", "reversed_border", "bit_x", "bit_y",
                   "codes", "nbits", "ncodes", "h"});
  FamilyDefinition family = {{}, file["width_at_border"].integer(), file["total_width"].integer()};
  if (const auto is_reversed = file.find({"reversed_border"}))
    family.reversed_border = is_reversed->boolean();
  const std::vector<Value> xs = file["bit_x"].items();
  const std::vector<Value> ys = file["bit_y"].items();
  if (xs.size() != ys.size()) file["bit_y"].refuse("is not as long as 'bit_x'");
  for (std::size_t i = 0; i < xs.size(); ++i)
    family.bit_cells.push_back({xs[i].integer(), ys[i].integer()});
  for (const Value& code : file["codes"].items()) family.codes.push_back(code_of(code));
  return family;
}

}  // namespace

Family parse_family_file(std::string_view text, std::string_view usual_name) {
  const Node root = parse_document(text);
  const Value file(root);
  if (!file.find({"nmarkers", "codes"}))
    file.refuse("has neither OpenCV's 'nmarkers' nor the 'codes' of an AprilTag family");
  FamilyDefinition family = file.find({"codes"}) ? from_apriltag(file) : from_opencv(file);
  family.name = file.find({"name"}) ? file["name"].text() : usual_name;
  return define_family(family);
}

Family read_family(const std::filesystem::path& path) try {
  return parse_family_file(read_document(path), path.stem().string());
} catch (const InputError& error) {
  throw InputError(path.string() + ": " + error.what());
}

}  // namespace tagd
