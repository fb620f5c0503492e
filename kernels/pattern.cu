#include "detect/pattern/tag_fit.h"
#include "kernels/stages.cuh"
#include "kernels/support/block_team.cuh"

namespace tagd::gpu {
namespace {

constexpr int kPatternThreads = LeastSquares<kPatternTerms>::kBatchRows;
using PatternTeam = BlockTeam<kPatternThreads, PatternSamples::kMaxCandidates>;

struct PatternStorage {
  TagFitter fitter;
  PatternTeam::Storage team;
  int slot;
};
static_assert(sizeof(PatternStorage) <= kMaxSharedBytes);

/// A block fits one find after another, unless another view found the same tag better.
__global__ void __launch_bounds__(kPatternThreads) fit_finds(const __grid_constant__ Work work) {
  extern __shared__ PatternStorage pattern_storage[];
  const PatternTeam team(pattern_storage->team);
  const int finds = lesser(work.tallies->counts.finds, work.capacities.finds);
  for (int index = static_cast<int>(blockIdx.x); index < finds;
       index += static_cast<int>(gridDim.x)) {
    const TagFind find = work.finds[index];
    if (threadIdx.x == 0) work.host_finds[index] = find;
    if (work.index.has_better_than(find)) continue;
    pattern_storage->fitter.fit(team, work.image, work.lens, work.codebooks[find.codebook], find,
                                {}, work.fits[index]);
  }
}

/// A block for each place of each shortlist.
__global__ void __launch_bounds__(kPatternThreads) fit_readings(const __grid_constant__ Work work) {
  extern __shared__ PatternStorage pattern_storage[];
  const PatternTeam team(pattern_storage->team);
  const PlaceReadings& place = work.places[blockIdx.x];
  int turn = 0;
  while (turn < second_look::Shortlist::kTries && !place.are_tags[turn]) ++turn;
  if (turn == second_look::Shortlist::kTries) return;
  const second_look::Reading& reading = place.readings[turn];
  team.for_each(1, [&](int) {
    pattern_storage->slot = atomicAdd(&work.tallies->counts.rescues, 1);
    work.rescues[pattern_storage->slot].find = reading.find;
    work.rescues[pattern_storage->slot].circumstances = reading.circumstances;
  });
  pattern_storage->fitter.fit(team, reading.image(work.image), reading.lens(work.lens),
                              work.codebooks[reading.find.codebook], reading.find,
                              reading.circumstances.hidden_rows,
                              work.rescues[pattern_storage->slot].fit);
}

void enqueue_fit_finds(const Launch& launch) {
  // Most finds are superseded at once. With a block for each, the GPU shares the rest out evenly.
  constexpr int kUsualFinds = 64;
  launch(fit_finds, greater(launch.multiprocessors, kUsualFinds), kPatternThreads,
         sizeof(PatternStorage));
}

}  // namespace

void enqueue_thorough(const Launch& launch) {
  if (launch.work.fits == nullptr) return;
  if (launch.work.suspects == nullptr) return enqueue_fit_finds(launch);
  enqueue_fit_finds(launch.forked(0));
  enqueue_proposals(launch);
  enqueue_readings(launch);
  launch(fit_readings, launch.work.codebook_count * second_look::Shortlist::kMaxPlaces,
         kPatternThreads, sizeof(PatternStorage));
  launch.join(0);
}

}  // namespace tagd::gpu
