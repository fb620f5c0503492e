#pragma once

#include <cerrno>
#include <system_error>

#include "tagd/error.h"

namespace tagd {

/// Says why the last call on an input failed. The caller knows which input it was.
[[noreturn]] inline void throw_errno() { throw InputError(std::generic_category().message(errno)); }

}  // namespace tagd
