// soak cpu|cuda [SECONDS [FPS [SEED]]] runs the daemon with every output, while its cameras, peers
// and disk fail at random. It fails unless the daemon recovers, its memory and descriptors stay
// flat, and every frame is accounted for.

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>

#include "tools/benchmark/soak/rig.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr int kStages = 10;
constexpr int kWarmStages = 3;
constexpr double kAllowedGrowthMb = 4;

struct Usage {
  double resident_mb = 1e9;
  double heap_mb = 1e9;  ///< In use, and so without what the allocator keeps for later.
  std::int64_t descriptors = 1'000'000;
  std::int64_t threads = 1'000'000;
};

/// Queues and connections come and go, but a leak raises the floor.
Usage lowest_usage(Rig& rig) {
  const auto count = [](const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  };
  Usage usage;
  for (int sample = 0; sample < 20; ++sample) {
    rig.run_for(100ms);
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    usage.resident_mb = std::min(usage.resident_mb, pages * getpagesize() / 1e6);
    usage.heap_mb = std::min(usage.heap_mb, mallinfo2().uordblks / 1e6);
    usage.descriptors = std::min(usage.descriptors, count("/proc/self/fd"));
    usage.threads = std::min(usage.threads, count("/proc/self/task"));
  }
  return usage;
}

bool print_and_balance(const Ledger& ledger) {
  bool is_balanced = ledger.sent == ledger.results + ledger.drops.total();
  std::printf("\nFrames sent: %ld. Results: %ld. Drops:", ledger.sent, ledger.results);
  for (const auto& [cause, count] : ledger.drops.by_name()) std::printf(" %s %ld", cause, count);
  std::printf(".\n\n%-32s %9s %9s %11s\n", "output", "written", "dropped", "not offered");
  for (const OutputStatus& output : ledger.outputs) {
    const std::int64_t rest = ledger.results - output.written - output.dropped;
    std::printf("%-32s %9ld %9ld %11ld\n", output.name.c_str(), output.written, output.dropped,
                rest);
    // These two count only while a peer is there, and MAVLink only the frames that it has use for.
    const bool is_choosy = output.name == "websocket" || output.name.starts_with("mavlink");
    is_balanced = is_balanced && (is_choosy || rest == 0);
  }
  return is_balanced;
}

bool run(const std::string& backend, std::chrono::nanoseconds duration, int fps, unsigned seed) {
  Rig rig(backend, fps, seed);
  const std::chrono::nanoseconds start = monotonic_now();
  std::array<Usage, kStages> stages;
  std::puts(
      "seconds  results  faults: cameras  peers  disk  reloads  resident MB  heap MB  descriptors  "
      "threads");
  for (int stage = 0; stage < kStages; ++stage) {
    std::fflush(stdout);  // Before the disk fails, since it may be a file.
    while (monotonic_now() < start + duration * (stage + 1) / kStages) {
      rig.change_something();
      rig.run_for(100ms);
    }
    rig.mend_everything();
    const Usage& usage = stages[stage] = lowest_usage(rig);
    const auto [cameras, peers, disk, reloads] = rig.faults();
    std::printf("%7.0f  %7ld  %15d  %5d  %4d  %7d  %11.1f  %7.2f  %11ld  %7ld\n",
                to_ms(monotonic_now() - start) / 1e3, rig.results(), cameras, peers, disk, reloads,
                usage.resident_mb, usage.heap_mb, usage.descriptors, usage.threads);
  }
  const Usage& warm = stages[kWarmStages - 1];
  const Usage& last = stages.back();
  // A peer that is still on its way back can make a stage's count too low, but never too high.
  const auto stays = [&](std::int64_t Usage::*count) {
    return last.*count <= std::ranges::max(std::span(stages).first(kWarmStages), {}, count).*count;
  };
  const bool is_flat = last.resident_mb - warm.resident_mb < kAllowedGrowthMb &&
                       stays(&Usage::descriptors) && stays(&Usage::threads);
  const bool is_balanced = print_and_balance(rig.stop());
  std::printf("\nFrom the third line to the last: %+.1f MB, %s. %s frame is accounted for.\n",
              last.resident_mb - warm.resident_mb, is_flat ? "flat" : "NOT FLAT",
              is_balanced ? "Every" : "NOT EVERY");
  return is_flat && is_balanced;
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) try {
  using namespace tagd;
  if (argc < 2 || argc > 5) throw Error("Usage: soak cpu|cuda [SECONDS [FPS [SEED]]]");
  const auto number = [&](int index, int usual) {
    return index < argc ? std::stoi(argv[index]) : usual;
  };
  const std::string first = argv[1];
  if (first == Peer::kArgument && argc == 4) Peer::play(argv[2], number(3, 0));
  return run(first, 1s * number(2, 480), number(3, first == "cuda" ? 800 : 200), number(4, 1)) ? 0
                                                                                               : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
