// Many short threads, pthread_exit from deep inside and from main, calls from a thread's destructors,
// and threads that still run at exit.
// RUN: %check-program %s --cases many --that "report['threads'] == 10001" \
// RUN:   --that "len(report['processes'][0]['threads']) == 257"
// RUN: %check-program %s --cases detached
// RUN: %if !thread-sanitizer %{ %check-program %s --cases leave %}

#include "support.h"
#include <pthread.h>

static pthread_key_t key;

KEEP void step(void) { WORK(); }
KEEP void cleanUp(void *value) { step(); }

KEEP void *brief(void *unused) {
  pthread_setspecific(key, &key);
  step();
  return unused;
}

// MANY:      profile
// MANY-NEXT: brief 10000
// MANY-NEXT: brief/step 10000
// MANY-NEXT: cleanUp 10000
// MANY-NEXT: cleanUp/step 10000
// MANY-NEXT: main 1
// MANY-NEXT: end

KEEP void leave(void) { pthread_exit(NULL); }

KEEP void *leaver(void *unused) {
  SLEEP(0.05);
  leave();
  return unused;
}

// LEAVE:      profile
// LEAVE-NEXT: leaver 1
// LEAVE-NEXT: leaver/leave 1
// LEAVE-NEXT: main 1
// LEAVE-NEXT: main/leave 1
// LEAVE-NEXT: end

KEEP void *endless(void *unused) {
  while (1)
    step();
}

// DETACHED:      profile
// DETACHED-NEXT: endless 1
// DETACHED-NEXT: endless/step {{[0-9]+}}
// DETACHED-NEXT: main 1
// DETACHED-NEXT: end

int main(int argc, char **argv) {
  pthread_t threads[4];
  pthread_key_create(&key, cleanUp);
  for (int round = 0; IS_CASE("many") && round < 2500; ++round) {
    for (int i = 0; i < 4; ++i)
      pthread_create(&threads[i], NULL, brief, NULL);
    for (int i = 0; i < 4; ++i)
      pthread_join(threads[i], NULL);
  }
  if (IS_CASE("leave")) {
    pthread_create(threads, NULL, leaver, NULL);
    leave();
  }
  if (IS_CASE("detached")) {
    pthread_create(threads, NULL, endless, NULL);
    pthread_detach(threads[0]);
    while (__atomic_load_n(&sink, __ATOMIC_RELAXED) < 100000) {
    }
  }
}
