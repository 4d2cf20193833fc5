#pragma once

#include <stdexcept>

namespace warplight {

/// Bad input or a refused configuration: exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An allocation failed; the device is still usable.
struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The CUDA context is gone, and only a new process can get another.
struct DeviceLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warplight
