#pragma once

#include "detect/backend/trace.h"
#include "detect/cpu/workspace.h"

namespace tagd::cpu {

/// What the stages made of the frame that was searched last.
Trace copy_trace(const Workspace& work);

}  // namespace tagd::cpu
