#pragma once

#include <string>

namespace tagd {

/// What `tagd --version` prints: a line each for the version, the commit, CUDA and its
/// architectures.
std::string version_text();

}  // namespace tagd
