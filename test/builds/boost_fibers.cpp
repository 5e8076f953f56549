// Boost's coroutines and fibers have trees of their own, as swapcontext's have. A coroutine may be
// dropped half way, which unwinds it, or move to another thread.
// DEFINE: %{check} = %check-program %s --that "f('generate')['max'] < f('nap')['total']" \
// DEFINE:   --that "report['processes'][0]['peak_memory'] < 50e6"
// RUN: %{check} -Wl,--no-as-needed -lboost_fiber -lboost_context

#include "support.h"
#include <boost/coroutine2/all.hpp>
#include <boost/fiber/all.hpp>
#include <thread>

using Numbers = boost::coroutines2::coroutine<int>;

KEEP void produce() { WORK(); }
KEEP void consume() { WORK(); }
KEEP void finish(int *) { WORK(); }
KEEP void nap() { SLEEP(0.3); }

KEEP void generate(Numbers::push_type &yield) {
  __attribute__((cleanup(finish))) int guard = 0;
  for (int i = 0; i < 3; ++i) {
    yield(i);
    produce();
  }
}

KEEP void drain(int last) {
  for (const int number : Numbers::pull_type(generate)) {
    consume();
    if (number == last)
      break;
  }
}

KEEP void resume(Numbers::pull_type &numbers) {
  numbers();
  consume();
}

KEEP void takeTurns() {
  for (int i = 0; i < 2; ++i) {
    boost::this_fiber::yield();
    produce();
  }
}

int main() {
  for (int i = 0; i < 10000; ++i) {
    drain(1);
    drain(3);
    boost::fibers::fiber first(takeTurns), second(takeTurns);
    first.join();
    second.join();
    consume();
  }
  Numbers::pull_type numbers(generate);
  nap();
  std::thread(resume, std::ref(numbers)).join();
}

// CHECK:      profile
// CHECK-NEXT: generate 20001
// CHECK-NEXT: generate/finish 20001
// CHECK-NEXT: generate/produce 40001
// CHECK-NEXT: main 1
// CHECK-NEXT: main/consume 10000
// CHECK-NEXT: main/drain 20000
// CHECK-NEXT: main/drain/consume 50000
// CHECK-NEXT: main/nap 1
// CHECK-NEXT: resume 1
// CHECK-NEXT: resume/consume 1
// CHECK-NEXT: takeTurns 20000
// CHECK-NEXT: takeTurns/produce 40000
// CHECK-NEXT: end
