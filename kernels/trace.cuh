#pragma once

#include "detect/backend/trace.h"
#include "kernels/workspace.cuh"

namespace tagd::gpu {

/// What the stages made of the frame that has just finished in a workspace prepared for a trace.
Trace copy_trace(const Workspace& workspace);

}  // namespace tagd::gpu
