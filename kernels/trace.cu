#include "kernels/trace.cuh"

#include <vector>

namespace tagd::gpu {
namespace {

template <typename T>
std::vector<T> download(const T* array, int count) {
  std::vector<T> copy(count);
  check(cudaMemcpy(copy.data(), array, copy.size() * sizeof(T), cudaMemcpyDeviceToHost),
        "copying a trace");
  return copy;
}

std::vector<ViewTrace> copy_views(const Work& work, int tiles) {
  const auto pixels = download(work.pixels, tiles * kTilePx);
  const auto rows = download(work.rows, tiles * kTileSidePx);
  const auto labels = download(work.labels, tiles * kTilePx);
  const auto parents = download(work.parents, tiles * kTileLabels);
  const auto blob_at = [&](int index) {
    std::uint32_t node = index / kTilePx * kTileLabels + labels[index];
    while (parents[node] != node) node = parents[node];
    return node + 1;
  };
  std::vector<ViewTrace> traces;
  for (const TiledView& view : std::span(work.views).first(work.view_count)) {
    ViewTrace& trace = traces.emplace_back();
    trace.width = view.width;
    trace.height = view.height;
    for (int y = 0; y < view.height; ++y) {
      for (int x = 0; x < view.width; ++x) {
        const int index = view.pixel_index(x, y);
        const TileRow& row = rows[index / kTileSidePx];
        const auto in = [x](std::uint32_t mask) { return (mask >> x % kTileSidePx & 1) != 0; };
        trace.pixels.push_back(pixels[work.views[view.original].pixel_index(x, y)]);
        trace.colors.push_back(in(row.colors.white)   ? kWhitePixel
                               : in(row.colors.black) ? kBlackPixel
                                                      : kUnknownPixel);
        trace.blobs.push_back(in(row.labelled.known()) ? blob_at(index) : 0);
      }
    }
  }
  return traces;
}

void copy_candidates(const Work& work, int tiles, Trace& whole) {
  const auto sites = download(work.sites, tiles * kMaxTileCracks);
  const auto parts = download(work.parts, work.report->counts.parts);
  const auto candidates = download(work.candidates, work.report->counts.candidates);
  const auto examined = download(work.traces, work.report->counts.candidates);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (examined[i].fits) whole.quads.push_back(examined[i].quad);
    OutlineTrace& trace = whole.outlines.emplace_back();
    trace.outline = candidates[i].outline;
    trace.points.assign(examined[i].points.begin(), examined[i].points.begin() + examined[i].count);
    for (int next : candidates[i].lists) {
      for (; next != kNoPart; next = parts[next].next) {
        const ClusterPart& part = parts[next];
        for (const CrackSite site : std::span(sites).subspan(part.first_site, part.cracks)) {
          trace.cracks.push_back(site.crack(part.tile_column, part.tile_row));
        }
      }
    }
  }
}

}  // namespace

Trace copy_trace(const Workspace& workspace) {
  const Work& work = workspace.work();
  Trace trace = {copy_views(work, workspace.tiles()), {}, {}};
  copy_candidates(work, workspace.tiles(), trace);
  return trace;
}

}  // namespace tagd::gpu
