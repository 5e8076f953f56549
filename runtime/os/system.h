#pragma once

#include <cerrno>
#include <cstdint>
#include <type_traits>

#include <sys/syscall.h>
#include <unistd.h>

// The runtime asks the kernel directly. The C library's wrappers may be interposed by the program
// or its MPI, set errno, and are cancellation points.

namespace tickwood::runtime {

template <typename Argument> [[gnu::always_inline]] inline long asWord(Argument argument) {
  if constexpr (std::is_pointer_v<Argument> || std::is_null_pointer_v<Argument>)
    return reinterpret_cast<long>(argument);
  else
    return static_cast<long>(argument);
}

[[gnu::always_inline]] inline long askKernel(long number, long a = 0, long b = 0, long c = 0,
                                             long d = 0, long e = 0, long f = 0) {
#ifdef __x86_64__
  register long r10 asm("r10") = d;
  register long r8 asm("r8") = e;
  register long r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
#else
  register long x8 asm("x8") = number;
  register long x0 asm("x0") = a;
  register long x1 asm("x1") = b;
  register long x2 asm("x2") = c;
  register long x3 asm("x3") = d;
  register long x4 asm("x4") = e;
  register long x5 asm("x5") = f;
  asm volatile("svc 0"
               : "+r"(x0)
               : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
               : "memory");
  return x0;
#endif
}

/// Returns the result, or minus the error number.
template <typename... Arguments>
[[gnu::always_inline]] inline long systemCall(long number, Arguments... arguments) {
  long result = 0;
  do
    result = askKernel(number, asWord(arguments)...);
  while (result == -EINTR && number != SYS_close);
  return result;
}

inline std::uint32_t processId() { return systemCall(SYS_getpid); }

} // namespace tickwood::runtime
