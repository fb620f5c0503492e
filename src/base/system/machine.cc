#include "base/system/machine.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFileBytes = 1 << 16;

std::string text_of(const fs::path& path) {
  std::string text(kMaxFileBytes, '\0');
  text.resize(std::ifstream(path).read(text.data(), std::ssize(text)).gcount());
  return text;
}

/// Up to the end of the line. The device tree ends its texts with a zero.
std::string line_in(std::string_view text) {
  return std::string(text.substr(0, text.find_first_of({"\n\0", 2})));
}

std::string line_of(const fs::path& path) { return line_in(text_of(path)); }

std::string after(std::string_view start, std::string_view text) {
  const std::size_t at = text.find(start);
  return at == std::string::npos ? "" : line_in(text.substr(at + start.size()));
}

std::optional<std::int64_t> number_in(const std::string& text) {
  std::int64_t number = 0;
  return std::istringstream(text) >> number ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> number_of(const fs::path& path) { return number_in(line_of(path)); }

void add_clock(std::vector<Machine::Clock>& clocks, const std::string& name, const fs::path& folder,
               const std::string& prefix, double units_per_mhz) {
  const auto mhz = [&](const char* which) {
    return static_cast<double>(number_of(folder / (prefix + which + "_freq")).value_or(0)) /
           units_per_mhz;
  };
  if (mhz("max") > 0) clocks.push_back({name, mhz("cur"), mhz("min"), mhz("max")});
}

}  // namespace

std::vector<std::string> Machine::versions() const {
  std::string system = after("PRETTY_NAME=", text_of(root_ / "etc/os-release"));
  std::erase(system, '"');
  std::vector<std::string> lines = {line_of(root_ / "sys/firmware/devicetree/base/model"), system,
                                    "Linux " + line_of(root_ / "proc/sys/kernel/osrelease"),
                                    after("# ", line_of(root_ / "etc/nv_tegra_release"))};
  std::erase(lines, "");
  return lines;
}

bool Machine::is_jetson() const {
  return text_of(root_ / "sys/firmware/devicetree/base/compatible").find("nvidia,tegra") !=
         std::string::npos;
}

bool Machine::has_nvidia_gpu() const {
  return is_jetson() ||
         std::ranges::any_of(entries("sys/bus/pci/devices"), [](const fs::path& device) {
           return line_of(device / "vendor") == "0x10de" &&
                  line_of(device / "class").starts_with("0x03");
         });
}

std::optional<std::string> Machine::power_mode() const {
  const auto id = number_in(after("pmode:", text_of(root_ / "var/lib/nvpmodel/status")));
  if (!id) return std::nullopt;
  const std::string name = after("\n< POWER_MODEL ID=" + std::to_string(*id) + " NAME=",
                                 text_of(root_ / "etc/nvpmodel.conf"));
  return name.empty() ? "number " + std::to_string(*id) : name.substr(0, name.find(' '));
}

std::vector<Machine::Clock> Machine::clocks() const {
  std::vector<Clock> clocks;
  for (const fs::path& device : entries("sys/class/devfreq")) {
    // Named 17000000.gpu, or after the chip.
    const std::string kind = device.extension();
    if (kind == ".gpu" || kind == ".ga10b" || device.filename().string().starts_with("gpu-gpc"))
      add_clock(clocks, "GPU", device, "", 1e6);
  }
  for (const fs::path& policy : entries("sys/devices/system/cpu/cpufreq"))
    add_clock(clocks, "CPU cores " + line_of(policy / "related_cpus"), policy, "scaling_", 1e3);
  return clocks;
}

std::vector<std::string> Machine::throttling() const {
  std::vector<std::string> lines;
  for (const fs::path& device : entries("sys/class/thermal")) {
    const std::string type = line_of(device / "type");
    if (type.find("freq") != std::string::npos && number_of(device / "cur_state") > 0)
      lines.push_back("heat is slowing " + type);
  }
  for (const fs::path& monitor : entries("sys/class/hwmon")) {
    std::int64_t events = 0;
    for (const char* name : {"oc1_event_cnt", "oc2_event_cnt", "oc3_event_cnt"})
      events += number_of(monitor / name).value_or(0);
    if (events > 0)
      lines.push_back("too much current or too little voltage has slowed it " +
                      std::to_string(events) + " times since the boot");
  }
  return lines;
}

std::map<std::string, double> Machine::temperatures_c() const {
  std::map<std::string, double> temperatures;
  for (const fs::path& zone : entries("sys/class/thermal")) {
    // The zones of engines that are switched off give an error, or less than absolute zero.
    constexpr std::int64_t kColdestMilliC = -100'000;
    if (const auto milli_c = number_of(zone / "temp"); milli_c > kColdestMilliC)
      temperatures.emplace(line_of(zone / "type"), static_cast<double>(*milli_c) / 1000);
  }
  return temperatures;
}

std::vector<std::string> Machine::usb_layout() const {
  std::vector<std::string> lines;
  for (const fs::path& device : entries("sys/bus/usb/devices")) {
    const std::string speed = line_of(device / "speed");
    if (speed.empty()) continue;  // An interface.
    lines.push_back("bus " + line_of(device / "busnum") + ", port " + line_of(device / "devpath") +
                    ", " + speed + " Mbit/s: " + line_of(device / "idVendor") + ':' +
                    line_of(device / "idProduct") + ' ' + line_of(device / "product"));
  }
  std::ranges::sort(lines);
  return lines;
}

bool Machine::has_network() const {
  return std::ranges::count(text_of(root_ / "proc/net/route"), '\n') > 1;  // After its heading.
}

std::optional<std::int64_t> Machine::max_receive_buffer_bytes() const {
  return number_of(root_ / "proc/sys/net/core/rmem_max");
}

std::optional<bool> Machine::has_uvc_hardware_stamps() const {
  const auto value = number_of(root_ / "sys/module/uvcvideo/parameters/hwtimestamps");
  return value ? std::optional(*value != 0) : std::nullopt;
}

std::vector<fs::path> Machine::entries(const char* folder) const {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(root_ / folder, error), end; entry != end;
       entry.increment(error))
    paths.push_back(entry->path());
  std::ranges::sort(paths);
  return paths;
}

fs::path nearest_existing(const fs::path& path) {
  std::error_code error;
  fs::path nearest = fs::absolute(path, error);
  while (!fs::exists(nearest, error) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  return nearest;
}

}  // namespace tagd
