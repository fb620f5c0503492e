#pragma once

#include "calibrate/doubts/suspects.h"

namespace tagd {

/// For a suspect that has a cause.
Doubt doubt_of(const Suspicion& suspicion, std::span<const CheckedCamera> cameras);

/// `factor` is of the true size to the typed.
Doubt tag_size_doubt(double factor);

}  // namespace tagd
