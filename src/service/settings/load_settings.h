#pragma once

#include <span>

#include "pipeline/settings.h"
#include "service/settings/settings_text.h"

// Each lays the flags over the keys of the same names, in every camera if it is a camera's. Each
// throws SettingsError. A file comes with the changes that the set-up page has made to it.

namespace tagd {

/// An empty path stands for no file: one simulated camera, with results on standard output.
Settings load_settings(const std::filesystem::path& file, const Flags& flags = {},
                       const std::filesystem::path& usual_state_folder = {});

/// The same for a text that is already at hand.
Settings load_settings_text(const SettingsText& text, const Flags& flags,
                            const std::filesystem::path& usual_state_folder);

/// The file's cameras and poses alone, to be played once. With inputs, each camera plays its own
/// frames from those in place of its source.
Settings load_replay_settings(const std::filesystem::path& file, const Flags& flags,
                              std::span<const std::string> inputs);

/// One camera that plays all frames of the inputs.
Settings settings_for_inputs(const Flags& flags, std::span<const std::string> inputs);

}  // namespace tagd
