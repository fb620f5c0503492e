#include "detect/cpu/simd.h"
#include "detect/cpu/stages.h"

namespace tagd::cpu {

bool fit_quad(std::span<const IndexPoint> points, const Outline& outline, View view, Quad& quad) {
  return with_best_instructions([&](SoloTeam team) {
    return QuadFitter(team, points.data(), static_cast<int>(points.size()), outline)
        .fit(view, quad);
  });
}

}  // namespace tagd::cpu
