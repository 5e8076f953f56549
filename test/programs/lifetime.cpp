// Calls before main and after it count, once each, and so do the program's own malloc and operator
// new, which the runtime never calls. Dynamic and static.
// RUN: %check-program %s -fno-builtin -DOWN_MALLOC --filter "exclude malloc;exclude free" --levels 2
// RUN: %check-program %s -fno-builtin -static
// RUN: %fresh && tickwood cc clang++ -O2 -fno-builtin -DOWN_MALLOC -I%utils %s -o app
// RUN: ./app > count && %paths --that "f('malloc')['calls'] == $(cat count)"

#include "support.h"
#include <unistd.h>

#ifdef OWN_MALLOC
extern "C" void *__libc_malloc(size_t);
static long mallocs;
extern "C" KEEP void *malloc(size_t size) noexcept {
  __atomic_add_fetch(&mallocs, 1, __ATOMIC_RELAXED);
  return __libc_malloc(size);
}
#endif

KEEP void *operator new(size_t size) { return malloc(size); }

struct Base {
  KEEP Base() { WORK(); }
  KEEP virtual ~Base() { WORK(); }
};

Base global;
KEEP void atEnd() { WORK(); }
[[gnu::destructor(101)]] KEEP void last() {
#ifdef OWN_MALLOC
  char text[20];
  write(1, text, snprintf(text, sizeof text, "%ld\n", mallocs));
#endif
}

int main() {
  atexit(atEnd);
  Base *volatile object = new Base;
  delete object;
}

// CHECK:      profile
// CHECK-NEXT: Base::Base 1
// CHECK-NEXT: Base::~Base 1
// CHECK-NEXT: atEnd 1
// CHECK-NEXT: last 1
// CHECK-NEXT: main 1
// CHECK-NEXT: main/Base::Base 1
// CHECK-NEXT: main/Base::~Base 1
// CHECK-NEXT: main/operator new 1
// CHECK-NEXT: end
