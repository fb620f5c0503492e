#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"

namespace tagd::cpu {

bool decode(const GrayView& image, const Quad& quad, View view, const CodebookView& book,
            bool checks_sides, TagFind& find) {
  CellReader reader;
  return with_best_instructions([&](SoloTeam team) {
    return decode_quad(team, reader, image, quad, view, book, checks_sides, find);
  });
}

}  // namespace tagd::cpu
