// Samples are resolved for a closed library, and from a snapshot. Without line tables, or with
// damaged ones, the function keeps its time and a note says what is missing.
// REQUIRES: native
// RUN: %fresh && clang -O2 -DLIBRARY -I%utils -shared -fPIC %s -o closed.so && tickwood cc clang -O2 -I%utils %s -ldl -o app
// RUN: ./app && %paths --that "f('own')['lines'] and ('closed', 'spin') in [(o['library'], o['name']) for o in f('main')['outside']]"
// RUN: llvm-strip app -o stripped && llvm-objcopy --update-section .debug_tickwood=%s app damaged
// RUN: for program in stripped damaged; do ./$program 2>&1 | grep "$program has no usable line tables" && \
// RUN:   %paths --that "f('own')['self'] >= 0.1 and not f('own').get('lines')" || exit; done
// RUN: rm *.tickwood && env TICKWOOD_SNAPSHOT=1 not --crash ./app killed && %paths --that "f('own')['lines']"
// RUN: tickwood cc clang -O1 -I%utils %s -ldl -o app && touch -d tomorrow app && tickwood report | grep 'it has been'

#include "support.h"
#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

#ifdef LIBRARY
void spin(void) { SPIN(0.1); }
#else
KEEP void own(void) { SPIN(0.1); }

static void onAlarm(int number) { raise(SIGKILL); }

int main(int argc, char **argv) {
  void *library = dlopen("./closed.so", RTLD_NOW);
  ((void (*)(void))dlsym(library, "spin"))();
  dlclose(library);
  own();
  signal(SIGALRM, onAlarm);
  while (argc > 1 && alarm(1) == 0)
    pause();
}
#endif
