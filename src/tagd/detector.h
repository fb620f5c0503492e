#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tagd/detection.h"
#include "tagd/error.h"
#include "tagd/family.h"
#include "tagd/frame.h"
#include "tagd/lens.h"

struct CUstream_st;  // A cudaStream_t points to one.

namespace tagd {

enum class Backend : std::uint8_t { kAuto, kCuda, kCpu };

enum class Mode : std::uint8_t {
  kBest,  ///< Finds the most tags, the most exactly.
  kFast,  ///< One search, at half size. For ArUco markers, it is that of kFar.
  kFar,   ///< One search, at full size, for bold tags. It finds smaller ones than kFast, not
          ///< fainter.
};

/// How the calling thread waits for the GPU.
enum class GpuWait : std::uint8_t {
  kSleep,  ///< Leaves the core to others.
  kSpin,   ///< Returns sooner, and keeps a core busy.
  kAuto,   ///< Sleeps for most of the time that the last frames took, and then spins briefly.
};

struct DetectorOptions {
  Backend backend = Backend::kAuto;
  Mode mode = Mode::kBest;
  /// The finest search scale, 1 to 4. By default 2 in kFast, and otherwise 1.
  std::optional<int> decimate = std::nullopt;
  std::vector<Family> families = {Family::kTag36h11};
  /// Bits to correct, 0 to 3 (at most 2 in tag16h5). By default what suits each family.
  std::optional<int> max_hamming = std::nullopt;
  /// Threads of the CPU back end, 1 to 256.
  int threads = 1;
  GpuWait gpu_wait = GpuWait::kAuto;
  /// The only ids to report, in any of the families. None means all.
  std::vector<int> ids = {};
  /// With it, kBest allows for the bending of a tag's edges. Corners are still in the raw frame. A
  /// frame of another shape than was calibrated is refused.
  std::optional<Lens> lens = std::nullopt;
  bool inverted = false;  ///< Also finds tags whose black and white are swapped.
  /// The frames show left and right swapped. Corners are still in the frame, and in the tag's own
  /// order, so they go round the other way. A PoseSolver needs them mirrored back.
  bool mirrored = false;
};

/// A picture of what one stage made of a frame. Names and looks may change between releases.
struct StagePicture {
  std::string name;  ///< Fit for a file name; names sort in the order of the stages.
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  ///< Rows without padding.
};

/// Finds tags in frames. It allocates only when a frame needs more or other buffers than it has.
/// One thread at a time may use a detector; different detectors are independent.
class TAGD_API Detector {
 public:
  static constexpr int kMaxFramesInFlight = 2;

  /// Throws InputError for a bad option, and GpuError if Backend::kCuda finds no usable GPU.
  explicit Detector(const DetectorOptions& options = {});
  Detector(Detector&& other) noexcept;
  Detector& operator=(Detector&& other) noexcept;
  ~Detector();

  /// submit, then collect. No frame may be in flight.
  const DetectionResult& detect(const FrameView& frame);

  /// Starts on a frame, whose pixels must stay as they are until it has been collected. The CUDA
  /// back end returns before the work is done. Throws InputError for a bad frame.
  void submit(const FrameView& frame);

  /// As submit, for device or pinned memory that work on `stream` is still writing. The GPU waits
  /// for what is on the stream now, and the caller does not. Null is CUDA's legacy default stream.
  /// Throws InputError on the CPU back end.
  void submit_after(CUstream_st* stream, const FrameView& frame);

  /// submit_jpeg, then collect. No frame may be in flight.
  const DetectionResult& detect_jpeg(std::span<const std::uint8_t> bytes);

  /// As submit, for a baseline JPEG in host memory, such as a USB camera sends. The bytes may
  /// change as soon as it returns. Its luma is decoded where it is searched, to the pixels that
  /// libjpeg-turbo gives. Throws InputError for a progressive JPEG, or another rare kind. For a
  /// damaged one, either this or the frame's collect throws InputError.
  void submit_jpeg(std::span<const std::uint8_t> bytes);

  /// Waits for the oldest frame in flight. The result lasts until the next collect or detect.
  const DetectionResult& collect();

  /// Memory from which this detector reads frames fastest: pinned, for the CUDA back end. Any
  /// thread may call this at any time. It is slow, so keep the memory for many frames.
  [[nodiscard]] FrameMemory allocate_frame(std::size_t size_bytes) const;

  /// Searches a frame and draws each stage. For debugging: it is slow. No frame may be in flight.
  std::vector<StagePicture> draw_stages(const FrameView& frame);

  /// kCuda or kCpu.
  [[nodiscard]] Backend backend() const;

  /// For a log: the GPU's name, or why the CPU is used.
  [[nodiscard]] const std::string& backend_note() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagd
