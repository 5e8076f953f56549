#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>

#include <unistd.h>

namespace tickwood {

/// While it lives, and once a second has passed, a line on stderr says what is being done.
/// Silent unless that is a terminal. Any thread may advance it.
class Progress {
public:
  /// With 0 `steps`, it shows the time so far.
  explicit Progress(std::string task, std::size_t steps = 0) : task(std::move(task)), steps(steps) {
    if (isatty(STDERR_FILENO) != 0)
      painter = std::jthread([this](const std::stop_token &stop) { paint(stop); });
  }

  void advance(std::size_t count = 1) { done += count; }

private:
  void paint(const std::stop_token &stop) const {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    std::size_t seconds = 0;
    while (!timer.wait_for(lock, stop, std::chrono::seconds(1),
                           [&] { return stop.stop_requested(); })) {
      std::fprintf(stderr, "\r\033[K%s: %zu s", task.c_str(), ++seconds);
      if (steps > 0)
        std::fprintf(stderr, ", %zu%%", 100 * done / steps);
    }
    if (seconds > 0)
      std::fputs("\r\033[K", stderr);
  }

  std::string task;
  std::size_t steps;
  std::atomic<std::size_t> done = 0;
  std::jthread painter;
};

} // namespace tickwood
