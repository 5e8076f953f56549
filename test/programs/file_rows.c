// The kernel's time in a call on a file stays in that call's row, which also has the bytes.
// REQUIRES: native
// RUN: %check-program %s --levels 2 --that "f('read')['self'] > f('load')['self']" \
// RUN:   --that "f('read')['file_bytes'] == 2000 << 20 and not f('load')['estimated']"

#include "support.h"
#include <fcntl.h>
#include <unistd.h>

KEEP void load(int file) {
  static char block[1 << 20];
  for (int i = 0; i < 2000; ++i)
    sink += read(file, block, sizeof block);
}

int main(void) { load(open("/dev/zero", O_RDONLY)); }

// CHECK: profile
// CHECK: main/load/read 2000
