#pragma once

#include <string>
#include <vector>

namespace tickwood {

struct CcOptions {
  std::string filter;
  bool flops = false;
  bool heap = false;
  std::vector<std::string> command; ///< The compiler and its arguments.
};

/// Becomes the compiler, or throws Error.
[[noreturn]] void runCc(const CcOptions &options);

} // namespace tickwood
