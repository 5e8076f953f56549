#pragma once

#include <cstdint>
#include <vector>

// Exporting a C library function's name would not reach the interpreter that has loaded an
// instrumented library, and could clash with the program. So the runtime rewrites the addresses
// that the dynamic linker has given out, and the symbols from which it gives out more.

namespace tickwood::runtime {

struct Redirection {
  std::uintptr_t original; ///< 0 if the process lacks the function.
  std::uintptr_t replacement;

  Redirection(auto *original, auto *replacement)
      : original(reinterpret_cast<std::uintptr_t>(original)),
        replacement(reinterpret_cast<std::uintptr_t>(replacement)) {}
};

using Redirections = std::vector<Redirection>;

/// Sends all calls of these functions to their replacements, but for the runtime's own and those
/// within the C library. Leaves alone any that the program or another tool has replaced already.
void redirect(Redirections redirections);

} // namespace tickwood::runtime
