// What the plain build runs in constant stack still does: recursion that becomes a loop, and a cycle
// of tail calls through two files.
// RUN: tickwood cc clang %flags -O2 -DOTHER -I%utils -c %s -o %t.other.o
// RUN: %fresh && tickwood cc clang %flags -O2 -I%utils %s %t.other.o -o app && %run ./app
// RUN: %paths --that "(f('even')['calls'], f('odd')['calls'], f('length')['calls']) == (2500001, 2500000, 1000001)" \
// RUN:   | grep -x 'main/length/length 1000000'

#include "support.h"

int even(long number), odd(long number);

#ifdef OTHER
int odd(long number) { return number != 0 ? even(number - 1) : 0; }
#else
KEEP int even(long number) { return number != 0 ? odd(number - 1) : 1; }

struct Link {
  struct Link *next;
};

KEEP long length(const struct Link *link) { return link != NULL ? 1 + length(link->next) : 0; }

int main(void) {
  static struct Link links[1000000];
  for (int i = 1; i < 1000000; ++i)
    links[i - 1].next = &links[i];
  return !even(5000000) || length(links) != 1000000;
}
#endif
