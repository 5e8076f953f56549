// A profile is left by any signal that kills, with no descriptor to spare, after a chroot, and by a
// process that is killed outright while it waits.
// REQUIRES: native
// RUN: %check-program %s --levels 2 --cases vtalrm,sys,realtime,files,rawexit
// RUN: %fresh && tickwood cc clang -O2 -I%utils %s -o app
// RUN: test $(id -u) != 0 || (./app chroot && %paths | grep -x 'main/step 2' && test $(ls *.tickwood | wc -l) = 1)
// RUN: for wait in sleep deadlock; do rm -f *.tickwood; env TICKWOOD_SNAPSHOT=1 ./app $wait & \
// RUN:   for try in $(seq 600); do ls *.tickwood 2> /dev/null && break; sleep 0.1; done; kill -KILL $!; \
// RUN:   %paths | grep -x 'main 1 open' || exit; done

#include "support.h"
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

KEEP void step(void) { WORK(); }

int main(int argc, char **argv) {
  step();
  // VTALRM: profile SIGVTALRM
  if (IS_CASE("vtalrm"))
    raise(SIGVTALRM);
  // SYS: profile SIGSYS
  if (IS_CASE("sys"))
    raise(SIGSYS);
  // REALTIME: profile SIGRTMIN+2
  if (IS_CASE("realtime"))
    raise(SIGRTMIN + 2);
  // RAWEXIT: profile _exit
  if (IS_CASE("rawexit"))
    syscall(SYS_exit, 5);
  // FILES: profile
  // FILES: main/step 2
  if (IS_CASE("files")) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){20, 20});
    while (open("/dev/null", O_RDONLY) >= 0) {
    }
  }
  if (IS_CASE("chroot") && (mkdir("jail", 0755) != 0 || chroot("jail") != 0))
    return 1;
  if (IS_CASE("sleep"))
    sleep(100);
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  while (IS_CASE("deadlock"))
    pthread_mutex_lock(&mutex);
  step();
}
