#include "detect/second_look/reader.h"
#include "kernels/stages.cuh"
#include "kernels/support/block_team.cuh"

namespace tagd::gpu {
namespace {

using second_look::Shortlist;

/// For tag36h11, each of the fit's loops then takes one turn.
constexpr int kReadThreads = 448;
using ReadTeam = BlockTeam<kReadThreads, 1>;

struct ReadStorage {
  second_look::ProposalReader reader;
  ReadTeam::Storage team;
};
static_assert(sizeof(ReadStorage) <= kMaxSharedBytes);

/// A block for each try, place and codebook.
__global__ void __launch_bounds__(kReadThreads, 2)
    read_proposals(const __grid_constant__ Work work) {
  extern __shared__ ReadStorage read_storage[];
  const auto turn = static_cast<int>(blockIdx.x);
  const Shortlist::Place& place = work.shortlists[blockIdx.z].places[blockIdx.y];
  PlaceReadings& result = work.places[blockIdx.z * Shortlist::kMaxPlaces + blockIdx.y];
  const bool is_tag = turn < place.count &&
                      read_storage->reader.read(
                          ReadTeam(read_storage->team), work.image, work.lens,
                          work.codebooks[blockIdx.z], work.proposals[blockIdx.z], place.tries[turn],
                          static_cast<int>(blockIdx.y), result.readings[turn]);
  if (threadIdx.x == 0) result.are_tags[turn] = is_tag;
}

}  // namespace

void enqueue_readings(const Launch& launch) {
  launch(read_proposals, dim3(Shortlist::kTries, Shortlist::kMaxPlaces, launch.work.codebook_count),
         kReadThreads, sizeof(ReadStorage));
}

}  // namespace tagd::gpu
