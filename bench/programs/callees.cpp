#include "callees.h"

#include <cstdint>
#include <initializer_list>
#include <utility>

namespace {

#ifdef READ_CLOCK
std::uint64_t ticks;

[[gnu::always_inline]] inline std::uint64_t readCounter() {
#ifdef __aarch64__
  return __builtin_arm_rsr64("cntvct_el0");
#else
  return __builtin_ia32_rdtsc();
#endif
}
#endif

/// With READ_CLOCK, this does the least that any timer must do.
template <int Number> [[gnu::noinline]] unsigned callee(unsigned value) {
#ifdef READ_CLOCK
  const std::uint64_t start = readCounter();
#endif
  asm volatile("" : "+r"(value));
#ifdef READ_CLOCK
  ticks += readCounter() - start;
#endif
  return value + Number + 1;
}

template <int... Numbers> void callEach(std::integer_sequence<int, Numbers...>, long rounds) {
  unsigned value = 0;
  for (long round = 0; round < rounds; ++round)
    (void)std::initializer_list<unsigned>{(value = callee<Numbers>(value))...};
}

} // namespace

void callInTurn(int count, long rounds) {
  if (count == 1)
    callEach(std::make_integer_sequence<int, 1>(), rounds);
  else if (count == 32)
    callEach(std::make_integer_sequence<int, 32>(), rounds);
  else
    callEach(std::make_integer_sequence<int, 1000>(), rounds);
}
