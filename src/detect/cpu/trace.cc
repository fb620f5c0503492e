#include "detect/cpu/trace.h"

#include "detect/cpu/stages.h"

namespace tagd::cpu {
namespace {

void append_rows(const Workspace& work, const Strip& strip, ViewTrace& trace) {
  const ViewPlanes& planes = work.views[strip.view];
  for (int y = strip.first_row; y < strip.end_row; ++y) {
    for (int x = 0; x < planes.width; ++x) {
      const RowWord& word = planes.row(y)[x / kWordPx];
      const int bit = x % kWordPx;
      const bool known = (word.bits.known() >> bit & 1) != 0;
      const bool white = (word.bits.white >> bit & 1) != 0;
      trace.pixels.push_back(planes.source().pixels[planes.pixel_offset(y) + x]);
      trace.colors.push_back(!known ? kUnknownPixel : white ? kWhitePixel : kBlackPixel);
      trace.blobs.push_back(known ? blob_of(work.parents.data(), strip.first_run + word.run_at(bit))
                                  : 0);
    }
  }
}

}  // namespace

Trace copy_trace(const Workspace& work) {
  Trace trace;
  for (const ViewPlanes& planes : work.views)
    trace.views.push_back({planes.width, planes.height, {}, {}, {}});
  for (const Strip& strip : work.strips) append_rows(work, strip, trace.views[strip.view]);
  for (const Candidate& candidate : work.candidates) {
    const Outline& outline = candidate.outline;
    OutlinePoints storage;
    const std::span<const IndexPoint> points = order_points(work, candidate, storage);
    trace.outlines.push_back({outline, {}, {points.begin(), points.end()}});
    work.for_each_crack(candidate,
                        [&](Crack crack) { trace.outlines.back().cracks.push_back(crack); });
    Quad quad;
    if (fit_quad(points, outline, work.views[outline.view].view, quad)) trace.quads.push_back(quad);
  }
  return trace;
}

}  // namespace tagd::cpu
