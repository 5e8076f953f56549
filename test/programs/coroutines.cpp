// A coroutine's work is its own wherever it is resumed, and the time that it is suspended is not.
// RUN: %check-program %s --filter "exclude Task::*" \
// RUN:   --that "f('task')['total'] + f('task [resumed]')['total'] < f('wait')['total']"

#include "support.h"
#include <coroutine>
#include <thread>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

KEEP void first() { WORK(); }
KEEP void later() { WORK(); }
KEEP void wait() { SLEEP(0.3); }

Task task() {
  first();
  co_await std::suspend_always();
  later();
  co_await std::suspend_always();
  later();
}

KEEP void elsewhere(Task task) { task.handle.resume(); }

int main() {
  const Task started = task();
  wait();
  std::thread(elsewhere, started).join();
  started.handle.resume();
}

// CHECK:      profile
// CHECK-NEXT: elsewhere 1
// CHECK-NEXT: elsewhere/task [resumed] 1
// CHECK-NEXT: elsewhere/task [resumed]/later 1
// CHECK-NEXT: main 1
// CHECK-NEXT: main/task 1
// CHECK-NEXT: main/task/first 1
// CHECK-NEXT: main/task [resumed] 1
// CHECK-NEXT: main/task [resumed]/later 1
// CHECK-NEXT: main/wait 1
// CHECK-NEXT: end
