// Blocking that the runtime cannot see is shown as such, and not given to a function.
// REQUIRES: x86_64, native
// RUN: %check-program %s --levels 2 --that "f('[blocked, not placed]')['self'] > 0.15" \
// RUN:   --that "f('main')['self'] + f('rarelyBlocks')['self'] < f('main')['total'] - 0.15"

#include "support.h"
#include <sys/syscall.h>

KEEP void rarelyBlocks(long call) {
  static const struct timespec pause = {0, 300000000};
  long number = SYS_nanosleep;
  if (call == 2000000)
    __asm__ volatile("syscall" : "+a"(number) : "D"(&pause), "S"(0) : "rcx", "r11", "memory");
}

int main(void) {
  for (long call = 0; call < 2000001; ++call)
    rarelyBlocks(call);
}

// CHECK: profile
// CHECK: main/rarelyBlocks 2000001
