#include "service/daemon/service.h"

#include <systemd/sd-daemon.h>

#include "base/document/json_writer.h"
#include "base/signals.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 50ms;
constexpr auto kReportInterval = 250ms;

/// Retiring a sick camera or a stuck disk can take many seconds, in which the others work on.
constexpr auto kReloadPatience = 30s;

/// systemd ignores the whole of a message that is longer than 4096 bytes, or not UTF-8.
constexpr std::size_t kMaxStatusBytes = 1000;

void notify(const std::string& message) { sd_notify(0, message.c_str()); }

void report(const ServiceStatus& status) {
  const std::string line =
      status.cameras.empty() ? "no camera yet; add one on the page /setup/" : summary_line(status);
  notify("STATUS=" + as_utf8(line.substr(0, kMaxStatusBytes)));
  if (!status.is_stalled) notify("WATCHDOG=1");
}

void as_a_reload(const std::function<void()>& work) {
  notify("RELOADING=1\nMONOTONIC_USEC=" + std::to_string(monotonic_now() / 1us));
  std::uint64_t usual_us = 0;
  const bool is_watched = sd_watchdog_enabled(0, &usual_us) > 0;
  if (is_watched) notify("WATCHDOG_USEC=" + std::to_string(kReloadPatience / 1us));
  work();
  if (is_watched) notify("WATCHDOG_USEC=" + std::to_string(usual_us));
  notify("READY=1");
}

}  // namespace

void serve(Daemon& daemon) {
  notify("READY=1");
  std::chrono::nanoseconds next_report = {};
  while (!is_stop_asked()) {
    const bool is_finished = daemon.is_finished();  // Asked first, so that no failure is missed.
    daemon.poll();
    if (is_finished) break;
    if (take_reload_request()) as_a_reload([&] { daemon.reload(); });
    if (daemon.has_setup_change()) as_a_reload([&] { daemon.take_setup_change(); });
    if (monotonic_now() >= next_report) {
      report(daemon.status());
      next_report = monotonic_now() + kReportInterval;
    }
    pause_for(kTick);
  }
  notify("STOPPING=1");
  daemon.stop();
  if (!is_stop_asked()) daemon.wait_for_hints();
}

}  // namespace tagd
