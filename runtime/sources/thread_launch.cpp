#include "runtime/sources/thread_launch.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/sources/whole_program.h"
#include "runtime/state/process.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

/// The scope below which a thread launched now belongs; null for the root.
const Routine *inheritedScope() {
  const LivePath *path = guest.isInRuntime ? nullptr : pathAt(tickwood_thread.position.cursor);
  const Routine *scope = nullptr;
  if (path != nullptr)
    withProcess([&](Process &state) {
      if (isPaused(path))
        scope = &state.functions.scopeNamed(FunctionKind::Placeholder, pausedName);
      else if (const std::string stage = state.functions.stageOf(path); !stage.empty())
        scope = &state.functions.scopeNamed(FunctionKind::Stage, stage);
    });
  return scope;
}

template <typename Record> [[gnu::noinline]] Record *allocate(const Record &record) {
  const RuntimeScope scope;
  return new Record(record);
}

template <typename Record> [[gnu::noinline]] Record take(Record *allocated) {
  const RuntimeScope scope;
  const Record record = *allocated;
  delete allocated;
  return record;
}

[[gnu::noinline]] void enter(const Routine *scope) {
  unlessInRuntime([=] {
    TimerTree &tree = currentRecord().tree;
    tickwood_thread.position.cursor = tree.callee(tree.root(), *scope).strip;
  });
}

// What follows a call of the program's code here needs no cleanup, so cancellation passes through.

using Start = void *(*)(void *);

struct Launch {
  const Routine *scope;
  Start start;
  void *argument;
};

void *startLaunched(void *argument) {
  const Launch launch = take(static_cast<Launch *>(argument));
  if (launch.scope != nullptr)
    enter(launch.scope);
  enterWholeProgram();
  return launch.start(launch.argument);
}

/// Laid out like libstdc++'s std::thread::_State: two destructors, then the work.
struct ThreadWork {
  struct Virtuals {
    void (*destroy)(ThreadWork *);
    void (*destroyAndFree)(ThreadWork *);
    void (*run)(ThreadWork *);
  };
  const Virtuals *virtuals;
};

struct WrappedWork : ThreadWork {
  const Routine *scope;
  ThreadWork *original;
};

constexpr ThreadWork::Virtuals wrappedVirtuals{
    .destroyAndFree =
        [](ThreadWork *self) {
          ThreadWork *original = take(static_cast<WrappedWork *>(self)).original;
          original->virtuals->destroyAndFree(original);
        },
    .run =
        [](ThreadWork *self) {
          const auto *work = static_cast<WrappedWork *>(self);
          enter(work->scope);
          work->original->virtuals->run(work->original);
        }};

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int tickwood_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, Start start,
                            void *argument) {
  const Routine *scope = inheritedScope();
  if (scope == nullptr && !(hasProcessStarted() && samplesWholeProgram()))
    return pthread_create(thread, attributes, start, argument);
  Launch *launch = allocate(Launch{scope, start, argument});
  const int error = pthread_create(thread, attributes, startLaunched, launch);
  if (error != 0)
    take(launch);
  return error;
}

/// Before std::thread::_M_start_thread, with its unique_ptr.
void tickwood_std_thread_starting(ThreadWork *&work) {
  if (const Routine *scope = inheritedScope())
    work = allocate(WrappedWork{{&wrappedVirtuals}, scope, work});
}

} // extern "C"
#pragma GCC visibility pop

void addLaunchRedirections(Redirections &redirections) {
  redirections.emplace_back(pthread_create, tickwood_pthread_create);
}

} // namespace tickwood::runtime
