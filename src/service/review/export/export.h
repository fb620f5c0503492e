#pragma once

#include <cstdio>
#include <memory>

#include "service/review/timeline_reader.h"

namespace tagd {

/// Writes frames into a file, which must outlive it. A failure to write throws Error or
/// std::system_error.
class Export {
 public:
  Export() = default;
  Export(const Export&) = delete;
  Export& operator=(const Export&) = delete;
  virtual ~Export() = default;

  /// False if this kind of file has no place for the frame. Throws InputError if the frame is
  /// damaged, and may then go on.
  virtual bool add(const TimedResult& frame, const ResultReader& recording) = 0;

  /// Only after a frame has been added.
  virtual void finish() {}
};

/// A row for each frame.
std::unique_ptr<Export> csv_export(std::FILE* file);

/// For the frames of one run.
std::unique_ptr<Export> wpilog_export(std::FILE* file);

/// For the frames of one camera.
std::unique_ptr<Export> mp4_export(std::FILE* file);

}  // namespace tagd
