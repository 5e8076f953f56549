// With --heap, allocations are charged to the function that made them, even through a library.
// RUN: %fresh && tickwood cc --heap clang++ -O2 -fno-builtin -I%utils %s -o app && ./app
// RUN: %paths --that "(f('small')['allocations'], f('small')['allocated_bytes']) == (100000, 100000 * 24)" \
// RUN:   --that "(f('grow')['allocations'], f('grow')['allocated_bytes']) == (3, 1000 + 5000000 + 640)" \
// RUN:   --that "5000000 <= f('grow')['heap_peak'] < 5200000 and f('small')['heap_peak'] < 200000" \
// RUN:   --that "f('library')['allocated_bytes'] == 6 and report['peak_memory']['max'] > 5000000"
// RUN: not tickwood cc --heap clang++ -static -I%utils %s 2>&1 | grep heap_needs_dynamic_linking

#include "support.h"

KEEP void small() { delete[] new char[24]; }
KEEP void library() { free(strdup("hello")); }

KEEP void grow() {
  void *block = memset(realloc(calloc(10, 100), 5000000), 1, 5000000);
  free(aligned_alloc(64, 640));
  free(block);
}

int main() {
  grow();
  for (int i = 0; i < 100000; ++i)
    small();
  library();
}
