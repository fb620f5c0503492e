#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tagd {

/// What Linux and JetPack say about this computer. Whatever cannot be read is left out.
class Machine {
 public:
  struct Clock {
    std::string name;
    double now_mhz;
    double least_mhz;
    double most_mhz;

    [[nodiscard]] bool is_locked() const { return least_mhz >= most_mhz; }
  };

  /// `root` holds sys, proc, etc and var.
  explicit Machine(std::filesystem::path root = "/") : root_(std::move(root)) {}

  /// The board, the system and the kernel, and JetPack's release: a line each.
  [[nodiscard]] std::vector<std::string> versions() const;

  [[nodiscard]] bool is_jetson() const;

  /// Whether or not its driver is loaded.
  [[nodiscard]] bool has_nvidia_gpu() const;

  /// A Jetson's, such as "MAXN_SUPER".
  [[nodiscard]] std::optional<std::string> power_mode() const;

  /// Of the GPU, and of each cluster of CPU cores.
  [[nodiscard]] std::vector<Clock> clocks() const;

  /// What is holding the clocks back now, or has since the boot: a line each.
  [[nodiscard]] std::vector<std::string> throttling() const;

  /// By thermal zone.
  [[nodiscard]] std::map<std::string, double> temperatures_c() const;

  /// A line for each bus and device, with its port and speed, but not its serial number.
  [[nodiscard]] std::vector<std::string> usb_layout() const;

  /// Whether any IPv4 network but loopback is up.
  [[nodiscard]] bool has_network() const;

  /// The most that a socket may buffer of what it receives.
  [[nodiscard]] std::optional<std::int64_t> max_receive_buffer_bytes() const;

  /// Nothing if uvcvideo is not loaded.
  [[nodiscard]] std::optional<bool> has_uvc_hardware_stamps() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> entries(const char* folder) const;

  std::filesystem::path root_;
};

/// The path if it exists, or else the nearest folder above it that does.
std::filesystem::path nearest_existing(const std::filesystem::path& path);

}  // namespace tagd
