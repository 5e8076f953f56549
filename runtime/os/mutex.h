#pragma once

#include <atomic>
#include <cstdint>

namespace tickwood::runtime {

/// The program may interpose the C library's mutex. Hold it only inside a RuntimeScope.
class Mutex {
public:
  void lock();
  void unlock();

private:
  enum State : std::uint32_t { Free, Taken, Contended };
  std::atomic<std::uint32_t> state{Free};
};

/// From now on, `isUnannouncedChild` is true in the child of any fork, until it calls this itself.
void claimMemory();
/// Such a child may have inherited a lock, and none of the threads that could release it.
bool isUnannouncedChild();

} // namespace tickwood::runtime
