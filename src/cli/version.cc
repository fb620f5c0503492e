#include "cli/command.h"

namespace tagd {

// A file of its own, since every commit compiles it anew.
std::string version_text() {
  return "tagd " TAGD_VERSION "\ncommit: " TAGD_COMMIT "\nCUDA: " TAGD_CUDA_VERSION
         "\narchitectures: " TAGD_ARCHITECTURES "\n";
}

bool is_built_with_cuda() { return std::string_view(TAGD_CUDA_VERSION) != "none"; }

}  // namespace tagd
