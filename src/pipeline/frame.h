#pragma once

#include <optional>

#include "formats/pixels.h"
#include "tagd/error.h"

namespace tagd {

/// Where frames come from. The pool that a source was given must outlive it.
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  virtual ~FrameSource() = default;

  /// The next frame, or nothing at the end. Throws InputError for what it cannot read; the next
  /// call then goes on with whatever follows that.
  virtual std::optional<Frame> next() = 0;

  /// About how much has been read, from 0 to 1. An endless source stays at 0.
  [[nodiscard]] virtual double progress() const { return 0; }
};

/// The next frame that can be read. Each InputError on the way to it goes to `on_bad_input`.
std::optional<Frame> next_readable(FrameSource& source, const auto& on_bad_input) {
  while (true) {
    try {
      return source.next();
    } catch (const InputError& error) {
      on_bad_input(error);
    }
  }
}

}  // namespace tagd
