// Counts pass 2^32.
// RUN: %fresh && echo 'always *' > filter && tickwood cc --filter filter clang -O2 %s -o app && ./app
// RUN: %paths --that "f('first')['calls'] == 2**32 + 5"

static void first(void) {}

int main(void) {
  for (long call = 0; call < (1L << 32) + 5; ++call)
    first();
}
