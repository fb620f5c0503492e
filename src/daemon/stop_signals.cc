#include "daemon/stop_signals.h"

#include <semaphore.h>

#include <cerrno>
#include <csignal>

// A handler, not sigwait: libraries start threads before main can block a signal for them.

namespace tagd {
namespace {

sem_t signals_seen;  // Posting to it is one of the few things that a handler may do.

void note_signal(int /*number*/) { sem_post(&signals_seen); }

}  // namespace

StopSignals::StopSignals() {
  sem_init(&signals_seen, 0, 0);
  watcher_ = std::jthread([this] {
    while (sem_wait(&signals_seen) != 0 && errno == EINTR) {
    }
    source_.request_stop();
  });
  struct sigaction action = {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
}

StopSignals::~StopSignals() { sem_post(&signals_seen); }

}  // namespace tagd
