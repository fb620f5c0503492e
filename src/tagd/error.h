#pragma once

#include <stdexcept>

#include "tagd/export.h"

namespace tagd {

/// The base of everything that tagd throws. The message names the cause, in words for a user.
class TAGD_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option, frame or file was refused. The object that refused it stays usable.
class TAGD_API InputError : public Error {
 public:
  using Error::Error;
};

/// There is no usable GPU, or a CUDA call failed. After a fault in a kernel, CUDA stays broken
/// until the process ends.
class TAGD_API GpuError : public Error {
 public:
  using Error::Error;
};

}  // namespace tagd
