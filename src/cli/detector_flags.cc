#include "cli/detector_flags.h"

#include <gflags/gflags.h>

#include <algorithm>
#include <cstdint>
#include <sstream>

#include "cli/flags.h"
#include "cli/log.h"

DEFINE_string(family, "tag36h11",
              "The families to find, with commas between them: tag36h11 (default), tag16h5, "
              "tag25h9, tag36h10, tagCircle21h7, tagCircle49h12, tagCustom48h12, "
              "tagStandard41h12, tagStandard52h13, tag36h11Border2.");
DEFINE_string(ids, "", "The only ids to report, such as 1,2,10-22. Default: all.");
DEFINE_string(mode, "best",
              "best (default) finds the most tags, the most exactly; fast searches once, at half "
              "size.");
DEFINE_int32(decimate, 0,
             "The finest search scale, 1 to 4. Default: 1 in best mode and 2 in fast mode.");
DEFINE_int32(max_hamming, 0,
             "How many wrong bits to correct, 0 to 3. Default: what suits each family.");
DEFINE_string(backend, "auto", "cuda, cpu, or auto (default), which takes a GPU if there is one.");
DEFINE_int32(threads, 1, "Threads of the CPU back end, 1 (default) to 256.");
DEFINE_string(gpu_wait, "sleep",
              "How to wait for the GPU: sleep (default) leaves the core to others; spin returns "
              "sooner.");

namespace tagd {
namespace {

std::vector<Family> families_from_flag() {
  std::vector<Family> families;
  std::istringstream names(FLAGS_family);
  try {
    for (std::string name; std::getline(names >> std::ws, name, ',');) {
      const Family family = parse_family(name);
      if (std::ranges::find(families, family) == families.end()) families.push_back(family);
    }
  } catch (const InputError& error) {
    throw UsageError(std::string("--family: ") + error.what());
  }
  return families;
}

}  // namespace

std::vector<int> ids_from_flag() {
  std::vector<bool> listed(UINT16_MAX + 1);
  std::istringstream items(FLAGS_ids);
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    std::istringstream words(item);
    int first = -1;
    words >> first;
    int last = first;
    if (!words.eof() && words.peek() == '-') words.ignore() >> last;
    std::string rest;
    if (words.fail() || words >> rest || first < 0 || last < first || last > UINT16_MAX) {
      throw UsageError("--ids: '" + item + "' is neither an id nor a rising range such as 10-22");
    }
    std::fill(listed.begin() + first, listed.begin() + last + 1, true);
  }
  std::vector<int> ids;
  for (int id = 0; id <= UINT16_MAX; ++id) {
    if (listed[id]) ids.push_back(id);
  }
  return ids;
}

std::vector<std::string> with_common_flags(std::vector<std::string> own_flags) {
  own_flags.insert(own_flags.end(), {"family", "ids", "mode", "decimate", "max_hamming", "backend",
                                     "threads", "gpu_wait", "log_level"});
  return own_flags;
}

DetectorOptions detector_options_from_flags(DetectorOptions options) {
  if (is_flag_set("family")) options.families = families_from_flag();
  if (is_flag_set("ids")) options.ids = ids_from_flag();
  if (is_flag_set("mode")) {
    options.mode = choose<Mode>("mode", FLAGS_mode, {{"best", Mode::kBest}, {"fast", Mode::kFast}});
  }
  if (is_flag_set("decimate")) options.decimate = FLAGS_decimate;
  if (is_flag_set("max_hamming")) options.max_hamming = FLAGS_max_hamming;
  if (is_flag_set("backend")) {
    options.backend = choose<Backend>(
        "backend", FLAGS_backend,
        {{"auto", Backend::kAuto}, {"cuda", Backend::kCuda}, {"cpu", Backend::kCpu}});
  }
  if (is_flag_set("threads")) options.threads = FLAGS_threads;
  if (is_flag_set("gpu_wait")) {
    options.gpu_wait = choose<GpuWait>("gpu_wait", FLAGS_gpu_wait,
                                       {{"sleep", GpuWait::kSleep}, {"spin", GpuWait::kSpin}});
  }
  return options;
}

Detector make_detector(const DetectorOptions& options) {
  try {
    Detector detector(options);
    const std::string name = detector.backend() == Backend::kCuda ? "cuda" : "cpu";
    log_info("using the " + name + " back end: " + detector.backend_note());
    return detector;
  } catch (const InputError& error) {
    throw UsageError(error.what());  // It names the option, and each flag has its option's name.
  } catch (const GpuError& error) {
    throw GpuError("--backend=" + FLAGS_backend + ": " + error.what());
  }
}

}  // namespace tagd
