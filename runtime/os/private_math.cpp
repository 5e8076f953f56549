#include <cstdint>

/// {fmt} rounds a decimal exponent with this, and nothing else in the runtime needs the maths
/// library. Loading that would slow every start, and a static C program would have to name it.
extern "C" double __wrap_ceil(double value) {
  const auto whole = static_cast<double>(static_cast<std::int64_t>(value));
  return whole < value ? whole + 1 : whole;
}
