#pragma once

#include <optional>
#include <string>
#include <vector>

#include "draw/projection.h"
#include "tagd/family.h"

// Pages to print. Lengths are millimetres, with x right and y down.

namespace tagd {

struct Paper {
  double width_mm = 0;
  double height_mm = 0;
};

inline constexpr Paper kA4 = {210, 297};
inline constexpr Paper kA3 = {297, 420};
inline constexpr Paper kLetter = {215.9, 279.4};
inline constexpr Paper kTabloid = {279.4, 431.8};

/// Something black on white, to be printed at its true size.
struct Artwork {
  std::vector<Quadrangle> ink;  ///< From (0, 0) to (width_mm, height_mm), all wound alike.
  double width_mm = 0;
  double height_mm = 0;
  double clear_mm = 0;     ///< Of bare paper that it needs all around.
  double measured_mm = 0;  ///< If not 0, so much of the middle of its width is marked.
  std::string title = {};
  std::string note = {};
};

/// One line of ASCII.
struct Label {
  Point start;  ///< Of the baseline.
  double size_mm = 0;
  std::string text;
};

struct Sheet {
  Paper paper;
  std::vector<Quadrangle> ink;  ///< All wound alike.
  std::vector<Label> labels;
};

Quadrangle rectangle(double left, double top, double width, double height);

/// Such as "165.1": to a millionth, whatever the locale.
std::string length_text(double length);

/// The upright tag. Throws InputError for an id that the family lacks.
Artwork tag_artwork(Family family, int id, double size_mm);

/// The factor by which the artwork could grow and still fit on the paper, turned either way.
double room_for(const Artwork& artwork, Paper paper);

/// The artwork above its title, its note and a ruler. With no paper, the sheet is as large as they
/// need. Throws InputError if they do not fit.
Sheet lay_out(const Artwork& artwork, const std::optional<Paper>& paper);

}  // namespace tagd
