#pragma once

#include <chrono>
#include <vector>

#include "base/system/machine.h"
#include "cli/check/checklist.h"
#include "pipeline/settings.h"
#include "sources/v4l2/camera_list.h"

// The parts of `tagd check`.

namespace tagd {

/// How long a robot or a topic may take to answer.
inline constexpr std::chrono::seconds kRobotPatience{3};

/// The versions, the power mode, the clocks, throttling and the temperatures.
void check_machine(Checklist& list, const Machine& machine);

/// Its layout, and which clock stamps its cameras' frames.
void check_usb(Checklist& list, const Machine& machine);

/// Has each find a drawn tag.
void check_backends(Checklist& list, bool needs_gpu);

void list_cameras(Checklist& list, const std::vector<FoundCamera>& cameras);

/// Runs the cameras of the settings for at least this long.
void check_sources(Checklist& list, const Settings& settings, std::chrono::seconds duration);

/// The same for cameras that no settings name.
void check_with_defaults(Checklist& list, const std::vector<FoundCamera>& found,
                         std::chrono::seconds duration);

/// Reaches each peer and folder, but sends no result and makes no file.
void check_outputs(Checklist& list, const SettingValues& values);

}  // namespace tagd
