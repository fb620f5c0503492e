#pragma once

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tagd {

/// Low enough to give way to detection, but not so low that it starves on a machine with no idle
/// core.
inline void lower_this_threads_priority() {
  constexpr int kNiceness = 10;
  const sched_param none = {};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);  // Its waking displaces nobody.
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
}

}  // namespace tagd
