#include "runtime/sources/blocking_calls.h"

#include "runtime/hooks/library_calls.h"
#include "runtime/sampling/laps.h"
#include "runtime/sampling/sampler.h"
#include "runtime/state/process.h"

#include <cstdio>
#include <limits>

#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>

// Newer than some C libraries that the runtime serves.
extern "C" [[gnu::weak, gnu::visibility("default")]] long
condClockWait() asm("pthread_cond_clockwait");

namespace tickwood::runtime {
namespace {

// A thread can be cancelled inside any of these calls, so nothing that surrounds one has a cleanup.

using Word = long;

constinit NamedDescriptor anyWait("[off]", FunctionKind::Placeholder, abi::Waits);

/// Those of MPI, CUDA and an idle OpenMP worker are part of what surrounds them.
[[gnu::noinline]] bool isWorthTiming() {
  const LivePath *path = guest.isInRuntime ? nullptr : pathAt(tickwood_thread.position.cursor);
  const ThreadRecord *record = tickwood_thread.record();
  return path != nullptr && record != nullptr && path->parent != nullptr &&
         path != record->borrowed && path->routine->functionKind != FunctionKind::Cuda &&
         path->routine->functionKind != FunctionKind::Mpi;
}

[[gnu::noinline]] void tickBeforeIdling(Word seconds) {
  inRuntime([=] {
    if (isOwnProcess())
      tick(static_cast<double>(seconds));
  });
}

struct Call {
  Token token;
  LivePath *path;
  Ticks start;
  Ticks lapDue;
};

[[gnu::noinline]] Call begin(abi::Descriptor &descriptor) {
  const Token token = beginCall(descriptor);
  const bool isTimed = (token & abi::timedBit) != 0;
  return {token, isTimed ? tickwood_thread.position.top->path.get() : nullptr,
          tickwood_thread.position.top->start, tickwood_thread.lapDue};
}

[[gnu::noinline]] void end(const Call &call) {
  endCall(call.token);
  if (call.path != nullptr)
    noteWait(*call.path, call.start);
  // A program that mostly waits gets few samples, which is where ticks usually come from.
  if (call.lapDue != tickwood_thread.lapDue)
    tickBeforeIdling(0);
}

/// All of these functions take up to six words, in registers.
template <auto function> Word forward(Word a, Word b, Word c, Word d, Word e, Word f) {
  return reinterpret_cast<Word (*)(Word, Word, Word, Word, Word, Word)>(
      reinterpret_cast<void (*)()>(function))(a, b, c, d, e, f);
}

template <auto function> Word timed(Word a, Word b, Word c, Word d, Word e, Word f) {
  if (!isWorthTiming())
    return forward<function>(a, b, c, d, e, f);
  const Call call = begin(anyWait.descriptor);
  const Word result = forward<function>(a, b, c, d, e, f);
  end(call);
  return result;
}

/// For a call that goes on waiting after any signal.
template <auto function> Word timedWithWakeUps(Word a, Word b, Word c, Word d, Word e, Word f) {
  setWakeUps(true);
  const Word result = timed<function>(a, b, c, d, e, f);
  setWakeUps(false);
  return result;
}

template <auto lock, auto tryLock>
Word timedIfTaken(Word a, Word b, Word c, Word d, Word e, Word f) {
  const auto result = static_cast<int>(forward<tryLock>(a, b, c, d, e, f));
  return result != EBUSY ? result : timedWithWakeUps<lock>(a, b, c, d, e, f);
}

/// A signal would cut these short, so a snapshot that falls due meanwhile is taken before.
/// `secondsOf` gets the first three arguments.
template <auto function, auto secondsOf>
Word timedSleep(Word a, Word b, Word c, Word d, Word e, Word f) {
  if (const Word seconds = secondsOf(a, b, c); seconds > 0 && isWorthTiming())
    tickBeforeIdling(seconds);
  return timed<function>(a, b, c, d, e, f);
}

Word wholeSeconds(Word seconds, Word /*b*/, Word /*c*/) { return static_cast<unsigned>(seconds); }
Word microseconds(Word count, Word /*b*/, Word /*c*/) {
  return static_cast<unsigned>(count) / 1'000'000;
}
Word forEver(Word /*a*/, Word /*b*/, Word /*c*/) { return std::numeric_limits<int>::max(); }
Word firstTimespec(Word time, Word /*b*/, Word /*c*/) {
  return time != 0 ? reinterpret_cast<const timespec *>(time)->tv_sec : 0;
}

/// What standard streams lead to is mostly a terminal or a pipe.
bool isFile(Word descriptor) { return static_cast<int>(descriptor) > STDERR_FILENO; }
bool isFileStream(Word stream) { return isFile(reinterpret_cast<FILE *>(stream)->_fileno); }

template <auto function, auto &name, bool countsBytes>
Word fileCall(Word a, Word b, Word c, Word d, Word e, Word f) {
  if (!isFile(a) || !isWorthTiming())
    return timed<function>(a, b, c, d, e, f);
  const Call call = begin(name.descriptor);
  const Word result = forward<function>(a, b, c, d, e, f);
  if (countsBytes && result > 0)
    addTo(Counter::FileBytes, result);
  end(call);
  return result;
}

/// Most calls only copy to or from a buffer, so these are timed only while that is cheap.
template <auto function, auto &name>
Word streamCall(Word data, Word size, Word count, Word stream, Word e, Word f) {
  if (!isFileStream(stream) || !isWorthTiming())
    return forward<function>(data, size, count, stream, e, f);
  const Token token = beginCall(name.descriptor);
  const Word result = forward<function>(data, size, count, stream, e, f);
  addTo(Counter::FileBytes, result * size);
  endCall(token);
  return result;
}

#define FILE_CALL(function, countsBytes)                                                           \
  [&] {                                                                                            \
    static constinit NamedDescriptor name(#function, FunctionKind::Io, abi::Waits);                \
    redirections.emplace_back(function, fileCall<function, name, countsBytes>);                    \
  }()
#define STREAM_CALL(function)                                                                      \
  [&] {                                                                                            \
    static constinit NamedDescriptor name(#function, FunctionKind::Io);                            \
    redirections.emplace_back(function, streamCall<function, name>);                               \
  }()

template <auto... functions> void addTimed(Redirections &redirections) {
  (redirections.emplace_back(functions, timed<functions>), ...);
}

template <auto... functions> void addWithWakeUps(Redirections &redirections) {
  (redirections.emplace_back(functions, timedWithWakeUps<functions>), ...);
}

} // namespace

void addBlockingRedirections(Redirections &redirections) {
  FILE_CALL(read, true);
  FILE_CALL(write, true);
  FILE_CALL(pread, true);
  FILE_CALL(pwrite, true);
  FILE_CALL(readv, true);
  FILE_CALL(writev, true);
  FILE_CALL(fsync, false);
  FILE_CALL(fdatasync, false);
  STREAM_CALL(fread);
  STREAM_CALL(fwrite);

  addTimed<clock_nanosleep, poll, ppoll, select, pselect, epoll_wait, epoll_pwait, sem_wait,
           sem_timedwait, accept, accept4, connect, recv, recvfrom, recvmsg, send, sendto, sendmsg,
           flock, open, openat, close, fopen, fclose, fflush, system, pclose, sigsuspend, sigwait,
           wait, waitpid, wait4, waitid>(redirections);
  addWithWakeUps<pthread_cond_wait, pthread_cond_timedwait, condClockWait, pthread_join,
                 pthread_barrier_wait>(redirections);
  redirections.insert(
      redirections.end(),
      {{sleep, timedSleep<sleep, wholeSeconds>},
       {usleep, timedSleep<usleep, microseconds>},
       {nanosleep, timedSleep<nanosleep, firstTimespec>},
       {pause, timedSleep<pause, forEver>},
       {pthread_mutex_lock, timedIfTaken<pthread_mutex_lock, pthread_mutex_trylock>},
       {pthread_rwlock_rdlock, timedIfTaken<pthread_rwlock_rdlock, pthread_rwlock_tryrdlock>},
       {pthread_rwlock_wrlock, timedIfTaken<pthread_rwlock_wrlock, pthread_rwlock_trywrlock>}});
}

long timedFutex(long word, long operation, long c, long d, long e, long f) {
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  if ((command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) || !isWorthTiming())
    return syscall(SYS_futex, word, operation, c, d, e, f);
  const Call call = begin(anyWait.descriptor);
  const long result = syscall(SYS_futex, word, operation, c, d, e, f);
  end(call);
  return result;
}

} // namespace tickwood::runtime
