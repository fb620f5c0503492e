#pragma once

#include "base/bytes.h"
#include "outputs/recording/recorder.h"
#include "tests/support/reading_test.h"

namespace tagd {

/// Makes recordings of tiny frames.
class RecordingTest : public ReadingTest {
 protected:
  static CameraImage raw(std::string_view bytes, PixelFormat format = PixelFormat::kGray8) {
    return {.bytes = as_bytes(bytes),
            .width = 8,
            .height = 8,
            .stride_bytes = 8U * bytes_per_pixel(format),
            .format = format,
            .bit_depth = 10};
  }

  static FrameRecord frame(int number, const CameraImage& image, const char* camera = "front") {
    const std::chrono::milliseconds time(10 * number);
    return {number, time, {image_message(camera, image, std::chrono::seconds(1) + time)}, nullptr};
  }

  /// The bytes of a file with these frames.
  static std::string record(const std::vector<FrameRecord>& frames) {
    const TempFolder folder;
    {
      Recorder recorder({folder.path()});
      for (const FrameRecord& one : frames) recorder.write(one);
    }
    return read_file(folder.path("tagd-00000001.mcap"));
  }

  /// A zstd frame with one block of under 8 KiB, which is stored as it is.
  static std::string zstd_frame(const std::string& bytes) {
    ByteWriter packed;
    packed.raw("\x28\xb5\x2f\xfd").number<std::uint8_t>(0).number<std::uint8_t>(3 << 3);
    packed.number<std::uint16_t>(bytes.size() << 3 | 1).number<std::uint8_t>(0);
    return packed.raw(bytes).take();
  }

  static std::string zstd(const std::string& bytes) {
    std::string frames;
    for (std::size_t at = 0; at < bytes.size(); at += 4096)
      frames += zstd_frame(bytes.substr(at, 4096));
    return frames;
  }

  const std::string pixels_ = std::string(64, 'a') + std::string(128, 'b');
};

}  // namespace tagd
