#include <algorithm>
#include <cmath>
#include <sstream>

#include "cli/check/checks.h"
#include "cli/command.h"
#include "service/daemon/self_test.h"

namespace tagd {
namespace {

std::string whole(double number) { return std::to_string(std::lround(number)); }

void check_clocks(Checklist& list, const Machine& machine) {
  if (const auto mode = machine.power_mode())
    list.pass("power mode: " + *mode + "; nvpmodel changes it");
  const std::vector<Machine::Clock> clocks = machine.clocks();
  for (const auto& [name, now_mhz, least_mhz, most_mhz] : clocks) {
    list.detail(name + ": " + whole(now_mhz) + " MHz, within " + whole(least_mhz) + " to " +
                whole(most_mhz));
  }
  if (machine.is_jetson() && !std::ranges::all_of(clocks, &Machine::Clock::is_locked)) {
    list.note(
        "the clocks fall between frames; to lock them: sudo systemctl enable --now tagd-clocks");
  }
  const std::vector<std::string> causes = machine.throttling();
  for (const std::string& cause : causes) list.note("throttling: " + cause);
  if (causes.empty() && !clocks.empty()) list.pass("no throttling");
}

}  // namespace

void check_machine(Checklist& list, const Machine& machine) {
  std::istringstream own(version_text());
  for (std::string line; std::getline(own, line);) list.detail(line);
  for (const std::string& line : machine.versions()) list.detail(line);
  check_clocks(list, machine);
  for (const auto& [zone, degrees] : machine.temperatures_c())
    list.detail(zone + ": " + whole(degrees) + " C");
}

void check_usb(Checklist& list, const Machine& machine) {
  const std::vector<std::string> devices = machine.usb_layout();
  if (devices.empty()) list.detail("none");
  for (const std::string& device : devices) list.detail(device);
  if (machine.has_uvc_hardware_stamps() == true)
    list.pass("USB cameras stamp frames by their own clocks");
  if (machine.has_uvc_hardware_stamps() == false) {
    list.note(
        "USB frames are stamped as they arrive. To use each camera's own clock, run this and "
        "reboot:");
    list.detail("echo 'options uvcvideo hwtimestamps=1' | sudo tee /etc/modprobe.d/tagd.conf");
  }
}

void check_backends(Checklist& list, bool needs_gpu) {
  list.attempt("cpu", [] { return self_test(Backend::kCpu); });
  const Detector usual;
  if (usual.backend() == Backend::kCuda) {
    list.attempt("cuda", [] { return self_test(Backend::kCuda); });
    return;
  }
  const std::string text =
      "cuda: " + usual.backend_note() +
      ". A GPU needs a build with CUDA, and on a Jetson a user in the groups video and render";
  needs_gpu ? list.fail(text) : list.note(text);
}

}  // namespace tagd
