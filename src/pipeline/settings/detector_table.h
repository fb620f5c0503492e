#pragma once

#include "base/settings/setting_values.h"
#include "tagd/detector.h"

namespace tagd {

ValueType<Family> a_family();
ValueType<std::vector<Family>> some_families();

struct DetectorTable : SettingTable {
  Setting<std::vector<Family>> family = row("family", some_families(), usually("tag36h11"),
                                            Restart::kCamera, "The families to find.");
  Setting<std::vector<int>> ids = row("ids", ids_up_to(UINT16_MAX), otherwise("all"),
                                      Restart::kCamera, "The only ids to report.");
  Setting<bool> inverted = row("inverted", a_switch(), usually("false"), Restart::kCamera,
                               "Also finds tags that are white on black.");
  Setting<bool> mirrored = row("mirrored", a_switch(), usually("false"), Restart::kCamera,
                               "The camera mirrors its picture.");
  Setting<Mode> mode =
      row("mode", one_of<Mode>({"best", "fast", "far"}), usually("best"), Restart::kCamera,
          "best finds the most tags, the most exactly. fast searches once, at half size. far "
          "searches once, at full size, and leaves out faint tags.");
  Setting<std::int64_t> decimate =
      row("decimate", an_integer(1, 4), otherwise("2 in fast mode, otherwise 1"), Restart::kCamera,
          "The finest scale to search at; 2 is half size.");
  Setting<std::int64_t> max_hamming =
      row("max_hamming", an_integer(0, 3), otherwise("what suits each family"), Restart::kCamera,
          "How many wrong bits to correct; at most 2 in tag16h5.");
  Setting<Backend> backend =
      row("backend", one_of<Backend>({"auto", "cuda", "cpu"}), usually("auto"), Restart::kCamera,
          "Where to search. auto takes a GPU if there is one.");
  Setting<std::int64_t> threads = row("threads", an_integer(1, 256), usually("1"), Restart::kCamera,
                                      "How many threads the CPU back end uses for each camera.");
  Setting<GpuWait> gpu_wait =
      row("gpu_wait", one_of<GpuWait>({"sleep", "spin", "auto"}), usually("auto"), Restart::kCamera,
          "How to wait for the GPU. sleep leaves the core to others, spin returns soonest, and "
          "auto sleeps until the result is nearly due.");
};

extern const DetectorTable kDetector;

/// Without a lens.
DetectorOptions detector_options(const SettingValues& values);

/// Throws SettingsError for what a Detector would refuse. It leaves the GPU alone.
void check_detector_options(const SettingValues& values);

}  // namespace tagd
