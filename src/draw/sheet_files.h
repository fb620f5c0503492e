#pragma once

#include <span>
#include <string>

#include "draw/sheet.h"

// A sheet's ink is one path in both formats, so that no seam shows between cells.

namespace tagd {

/// A page for each sheet. It asks viewers to print without scaling.
std::string to_pdf(std::span<const Sheet> sheets);

std::string to_svg(const Sheet& sheet);

}  // namespace tagd
