#include "base/signals.h"

#include <poll.h>

#include <atomic>
#include <csignal>

// A handler, not sigwait: libraries start threads before main can block a signal for them.

namespace tagd {
namespace {

std::atomic<bool> stop_asked;
std::atomic<bool> reload_asked;

void note_signal(int number) { (number == SIGHUP ? reload_asked : stop_asked) = true; }

}  // namespace

void catch_signals() {
  struct sigaction action = {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaction(number, &action, nullptr);
}

bool is_stop_asked() { return stop_asked; }

bool take_reload_request() { return reload_asked.exchange(false); }

void pause_for(std::chrono::milliseconds time) { poll(nullptr, 0, static_cast<int>(time.count())); }

}  // namespace tagd
