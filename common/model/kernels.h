#pragma once

#include "common/abi/function.h"

// The three sorts of FunctionKind::Kernel.

namespace tickwood {

/// Ends the name of a row that a device ran.
inline constexpr std::string_view deviceTag = " [GPU]";

/// Named after the place that launched it.
inline bool isLaunch(const Function &function) {
  return function.kind == FunctionKind::Kernel && !function.file.empty();
}

inline bool isOnDevice(const Function &function) {
  return function.kind == FunctionKind::Kernel && function.name.ends_with(deviceTag);
}

/// Named by the program as it runs, like a region.
inline bool isKernelLabel(const Function &function) {
  return function.kind == FunctionKind::Kernel && !isLaunch(function) && !isOnDevice(function);
}

} // namespace tickwood
