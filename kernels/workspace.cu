#include "kernels/workspace.cuh"

#include <algorithm>
#include <bit>
#include <vector>

namespace tagd::gpu {
namespace {

/// Noise makes about 80 parts, 30 clusters and 4 candidates in a tile.
Capacities usual_capacities(int tiles) {
  const int room = tiles + 16;
  return {.parts = 128 * room,
          .slot_bits = static_cast<int>(std::bit_width(48U * room)),
          .candidates = 16 * room,
          .finds = 2 * room,
          .suspects = 24 * room};
}

int multiprocessors() {
  int device = 0;
  int count = 0;
  check(cudaGetDevice(&device), "asking for the GPU");
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device),
        "asking for the GPU's size");
  return count;
}

}  // namespace

Workspace::Workspace(const SearchPlan& plan, int width, int height,
                     std::optional<Capacities> capacities, cudaStream_t stream)
    : stream_(stream) {
  work_.lens = plan.frame_lens(width, height);
  const std::size_t image_bytes = static_cast<std::size_t>(width) * height + 2 * kImageMarginBytes;
  gray_ = arena_.on_device<std::uint8_t>(image_bytes) + kImageMarginBytes;
  enqueue_zero(gray_ - kImageMarginBytes, image_bytes, stream_);
  work_.image = {gray_, width, width, height};
  work_.polarities = plan.polarities();
  cut_into_tiles(plan.views);
  upload_codebooks(plan.codebooks);
  multiprocessors_ = multiprocessors();
  constexpr int kResidentBlocks = 16;  // On each of an Orin's multiprocessors.
  warp_grid_ = lesser(kResidentBlocks * multiprocessors_, 2 * tiles_);

  const std::size_t tiles = tiles_;
  work_.pixels = arena_.on_device<std::uint8_t>(tiles * kTilePx);
  work_.patches = arena_.on_device<PatchRange>(tiles * squared(kTilePatches));
  work_.rows = arena_.on_device<TileRow>(tiles * kTileSidePx);
  work_.labels = arena_.on_device<std::uint8_t>(tiles * kTilePx);
  work_.blob_counts = arena_.on_device<BlobCounts>(tiles);
  work_.parents = arena_.on_device<std::uint32_t>(tiles * kTileLabels);
  work_.sites = arena_.on_device<CrackSite>(tiles * kMaxTileCracks);

  const Capacities room = work_.capacities = capacities.value_or(usual_capacities(tiles_));
  work_.parts = arena_.on_device<ClusterPart>(room.parts);
  work_.part_sums = arena_.on_device<PartSums>(room.parts);
  work_.slots = arena_.on_device<ClusterSlot>(std::size_t{1} << room.slot_bits);
  work_.claimed_slots = arena_.on_device<int>(room.parts);
  work_.candidates = arena_.on_device<Candidate>(room.candidates);
  work_.tallies = arena_.on_device<Tallies>(1);
  work_.host_finds = arena_.pinned<TagFind>(room.finds);
  work_.finds = work_.host_finds;
  if (plan.is_thorough) prepare_pattern_fit();
  if (plan.looks_again()) prepare_second_look();
  work_.report = arena_.pinned<Report>(1);

  enqueue_zero(work_.tallies, 1, stream_);
  enqueue_clear_slots(launch());
}

void Workspace::cut_into_tiles(std::span<const View> views) {
  for (const View view : views) {
    const int width = view.side_px(work_.image.width);
    const int height = view.side_px(work_.image.height);
    const int columns = divide_up(width, kTileSidePx);
    const int rows = divide_up(height, kTileSidePx);
    const auto original =
        std::ranges::find_if(views, [&](View one) { return view.has_pixels_of(one); });
    work_.views.at(work_.view_count++) = {view,    static_cast<int>(original - views.begin()),
                                          width,   height,
                                          columns, rows,
                                          tiles_,  static_cast<int>(tile_grid_.y)};
    tiles_ += columns * rows;
    tile_grid_.x = greater<int>(tile_grid_.x, columns);
    tile_grid_.y += rows;
  }
}

void Workspace::upload_codebooks(std::span<const Codebook> codebooks) {
  std::vector<CodebookView> views;
  for (const Codebook& book : codebooks) {
    CodebookView& view = views.emplace_back(book.view());
    view.codes = arena_.upload(book.codes(), stream_);
    view.bucket_starts = arena_.upload(book.bucket_starts(), stream_);
    view.bucket_ids = arena_.upload(book.bucket_ids(), stream_);
  }
  work_.codebooks = arena_.upload<CodebookView>(views, stream_);
  work_.codebook_count = static_cast<int>(views.size());
  check(cudaStreamSynchronize(stream_), "uploading the code tables");
}

void Workspace::prepare_pattern_fit() {
  const unsigned finds = work_.capacities.finds;
  const int bucket_bits = static_cast<int>(std::bit_width(finds));
  work_.finds = arena_.on_device<TagFind>(finds);
  work_.fits = arena_.pinned<PatternFit>(finds);
  work_.index = {work_.finds, arena_.on_device<int>(1U << bucket_bits),
                 arena_.on_device<int>(finds), bucket_bits};
  enqueue_zero(work_.index.heads, 1U << bucket_bits, stream_);
}

void Workspace::prepare_second_look() {
  const std::size_t books = work_.codebook_count;
  work_.suspects = arena_.on_device<second_look::Suspect>(work_.capacities.suspects);
  work_.lineup = arena_.on_device<second_look::Lineup>(1);
  work_.proposals = arena_.on_device<second_look::Proposals>(books);
  work_.shortlists = arena_.on_device<second_look::Shortlist>(books);
  work_.places = arena_.on_device<PlaceReadings>(books * second_look::Shortlist::kMaxPlaces);
  work_.rescues = arena_.pinned<second_look::Rescue>(books * second_look::Shortlist::kMaxPlaces);
}

void Workspace::prepare_trace() {
  const std::size_t tiles = tiles_;
  work_.traces = arena_.on_device<CandidateTrace>(work_.capacities.candidates);
  enqueue_zero(work_.traces, work_.capacities.candidates, stream_);
  enqueue_zero(work_.candidates, work_.capacities.candidates, stream_);
  enqueue_zero(work_.pixels, tiles * kTilePx, stream_);
  enqueue_zero(work_.labels, tiles * kTilePx, stream_);
  enqueue_zero(work_.parents, tiles * kTileLabels, stream_);
  enqueue_zero(work_.sites, tiles * kMaxTileCracks, stream_);
}

std::optional<Capacities> grown_to_fit(Capacities capacities, const Counts& counts) {
  bool grew = counts.parts_without_slot > 0;
  if (grew) ++capacities.slot_bits;
  const auto fit = [&grew](int& capacity, int count) {
    if (count <= capacity) return;
    capacity = count + count / 2;
    grew = true;
  };
  fit(capacities.parts, counts.parts);
  fit(capacities.candidates, counts.candidates);
  fit(capacities.finds, counts.finds);
  fit(capacities.suspects, counts.suspects);
  return grew ? std::optional(capacities) : std::nullopt;
}

}  // namespace tagd::gpu
