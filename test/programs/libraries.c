// Names outlive dlclose, a library loaded twice keeps its rows, and another that takes its address
// does not get them. Static functions of one name stay apart. An uninstrumented host works too.
// RUN: %fresh && cp %s first.c && cp %s second.c
// RUN: tickwood cc clang %flags -O2 -I%utils -DENTRY=first -shared -fPIC first.c -o first.so
// RUN: tickwood cc clang %flags -O2 -I%utils -DENTRY=second -shared -fPIC second.c -o second.so
// RUN: tickwood cc clang %flags -O2 -I%utils %s -o host && %run ./host
// RUN: %paths --that "sorted(f['calls'] for f in report['functions'] if f['name'] == 'helper') == [100000, 200000]" \
// RUN:   | FileCheck %s --match-full-lines
// RUN: tickwood report --why neverCalled | grep 'never called'
// RUN: %if native %{ %python -c 'import ctypes; ctypes.CDLL("./first.so").first()' %}
// RUN: %if native %{ %paths | grep -x 'first/helper 100000' %}

#include "support.h"
#include <dlfcn.h>

#ifdef ENTRY
KEEP static void helper(void) { WORK(); }
KEEP void neverCalled(void) { WORK(); }

void ENTRY(void) {
  for (int i = 0; i < 100000; ++i)
    helper();
}
#else
KEEP void use(const char *file, const char *entry) {
  void *library = dlopen(file, RTLD_NOW);
  ((void (*)(void))dlsym(library, entry))();
  dlclose(library);
}

int main(void) {
  use("./first.so", "first");
  use("./second.so", "second");
  use("./first.so", "first");
}
#endif

// CHECK:      main/use 3
// CHECK-NEXT: main/use/first 2
// CHECK-NEXT: main/use/first/helper 200000
// CHECK-NEXT: main/use/second 1
// CHECK-NEXT: main/use/second/helper 100000
// CHECK-NEXT: end
