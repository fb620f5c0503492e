#pragma once

#include <functional>
#include <memory>
#include <span>

#include "pipeline/frame.h"
#include "pipeline/run_counter.h"
#include "pipeline/settings.h"
#include "pipeline/status/status.h"

// What a source promises. docs/internals/extending.md shows how to add one.

namespace tagd {

/// A camera cannot be opened, or has stopped working. Opening it again may help.
class CameraError : public Error {
 public:
  using Error::Error;
};

/// A file has frames, but none of the topic. That is an error only if no other file has any.
class MissingTopic : public InputError {
 public:
  using InputError::InputError;
};

/// Gives frames to one thread. A camera streams for as long as its source exists.
class Source {
 public:
  /// How long a live source waits for a frame, which bounds how long a stop takes.
  static constexpr std::chrono::milliseconds kMaxWait{50};

  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// A frame with its buffer and its time, or nothing at the end. A live source gives its newest,
  /// stamped with the middle of its exposure on the monotonic clock, or nothing after kMaxWait.
  /// Throws InputError for what it cannot read, and CameraError.
  virtual std::optional<Frame> next() = 0;

  /// About how much has been read, from 0 to 1. An endless source stays at 0.
  [[nodiscard]] virtual double progress() const { return 0; }

  /// The frames that a live source has passed over since the last call.
  Drops take_drops() { return std::exchange(drops_, {}); }

  /// What a live source has turned out to be.
  [[nodiscard]] const CameraFacts& facts() const { return facts_; }

  /// Why a live source gives no frame, if it knows more than that it gives none.
  [[nodiscard]] virtual std::string why_silent() const { return {}; }

  /// Takes, without a break in the stream, those of its settings that restart nothing.
  virtual void adjust(const CameraSettings& /*camera*/) {}

 protected:
  Drops drops_;
  CameraFacts facts_;
};

enum class SourceNature : std::uint8_t {
  kLive,       ///< It does not wait for tagd, and is opened again whenever it fails.
  kGenerated,  ///< It makes each frame when it is asked.
  kFile,
  kRecording,  ///< A file whose frames keep their numbers and times.
};

/// What a source is opened with. The pool and the counter outlive the source.
struct SourceRequest {
  const CameraSettings& camera;
  std::string place;  ///< The camera's source, or one of its files.
  PixelPool& pool;
  RunCounter* runs = nullptr;  ///< For a file.
};

struct SourceKind {
  std::string_view description;  ///< Such as "a camera under /dev".
  SourceNature nature;

  /// Whether this is one of its sources. A kind of file is given the path.
  std::function<bool(const std::string& place)> claims;

  /// Throws CameraError or InputError.
  std::function<std::unique_ptr<Source>(const SourceRequest&)> open;

  Rows rows = {};  ///< Further keys of its cameras.

  /// Once all keys are read: checks them, and implies what was left out. Throws SettingsError.
  std::function<void(Settings&)> complete = [](Settings&) {};

  std::chrono::milliseconds start_time{3000};  ///< How long a live source's first frame may take.

  /// What to try when a live source has failed several times in a row.
  std::string_view last_resort = {};

  /// For a camera that was given none. Its frames then carry their lenses. Throws InputError.
  std::function<std::optional<Calibration>(const CameraSettings&)> own_calibration = {};

  [[nodiscard]] bool reads_files() const { return nature >= SourceNature::kFile; }
};

/// In the order of sources/CMakeLists.txt, from which the build writes this function.
std::span<const SourceKind> source_kinds();

/// The first kind that claims such a name as /dev/video0 or sim. Null for a path.
const SourceKind* kind_of_name(const std::string& source);

/// The first kind of file that claims it. A folder is of the kind of its first file.
const SourceKind& kind_of_path(const std::filesystem::path& path);

/// A folder's images, videos and recordings in the natural order of their names, or else the path
/// itself. Subfolders, hidden files and other extensions are passed over. Throws InputError for a
/// folder that cannot be listed or has nothing to read.
std::vector<std::filesystem::path> media_files_at(const std::filesystem::path& path);

}  // namespace tagd
