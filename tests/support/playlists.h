#pragma once

#include "pipeline/playlist.h"
#include "service/settings/load_settings.h"

namespace tagd {

/// As `tagd detect` plays these files and folders, with these flags.
inline Playlist playlist_of(const std::vector<std::string>& paths, PixelPool& pool,
                            const Flags& flags = {}) {
  return {settings_for_inputs(flags, paths).cameras.front(), pool};
}

struct ReadFrame : Frame, Pixels {};

/// All that a path gave.
struct Reading {
  std::vector<ReadFrame> frames;
  std::vector<std::string> errors;
};

inline Reading read_all(const std::string& path, PixelPool& pool, const Flags& flags = {}) {
  Reading reading;
  try {
    for (Playlist playlist = playlist_of({path}, pool, flags);;) {
      try {
        const std::optional<Frame> frame = playlist.next();
        if (!frame) break;
        reading.frames.push_back({*frame, frame->on_host(pool)});
      } catch (const InputError& error) {
        reading.errors.emplace_back(error.what());
      }
    }
  } catch (const InputError& error) {
    reading.errors.emplace_back(error.what());
  }
  return reading;
}

}  // namespace tagd
