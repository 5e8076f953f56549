// A new thread works in the stage of the thread that launched it, and pauses with it.
// The plugin sends the program's launches through here.

#include "runtime/hooks/borrowed_paths.h"
#include "runtime/hooks/full_hooks.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/state/process.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

/// The key of the strip below which a thread launched now belongs; 0 for the root.
Key inheritedKey() {
  const LivePath *path = tickwood_thread.position.cursor->path;
  if (path == nullptr || tickwood_thread.isInRuntime)
    return 0;
  const RuntimeScope scope;
  const std::lock_guard lock(process().mutex);
  FunctionRegistry &functions = process().functions;
  for (const LivePath *above = path; above != nullptr; above = above->parent)
    if (above->key == pausedKey)
      return pausedKey;
  const std::string stage = functions.stageOf(path);
  return stage.empty() ? 0 : functions.named(FunctionKind::Stage, stage).key;
}

template <typename Record> Record *allocate(const Record &record) {
  const RuntimeScope scope;
  return new Record(record);
}

template <typename Record> Record take(Record *allocated) {
  const RuntimeScope scope;
  const Record record = *allocated;
  delete allocated;
  return record;
}

void enter(Key key) {
  TimerTree &tree = currentRecord().tree;
  tickwood_thread.position.cursor = calleeOf(tree, tree.root(), key).strip;
}

// What follows a call of the program's code here needs no cleanup, so cancellation passes through.

using Start = void *(*)(void *);

struct Launch {
  Key key;
  Start start;
  void *argument;
};

void *startLaunched(void *argument) {
  const Launch launch = take(static_cast<Launch *>(argument));
  enter(launch.key);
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
  Key key;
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
          enter(work->key);
          work->original->virtuals->run(work->original);
        }};

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int tickwood_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, Start start,
                            void *argument) {
  const Key key = inheritedKey();
  if (key == 0)
    return pthread_create(thread, attributes, start, argument);
  Launch *launch = allocate(Launch{key, start, argument});
  const int error = pthread_create(thread, attributes, startLaunched, launch);
  if (error != 0)
    take(launch);
  return error;
}

/// Before std::thread::_M_start_thread, with its unique_ptr.
void tickwood_std_thread_starting(ThreadWork *&work) {
  if (const Key key = inheritedKey(); key != 0)
    work = allocate(WrappedWork{{&wrappedVirtuals}, key, work});
}

} // extern "C"
#pragma GCC visibility pop

} // namespace tickwood::runtime
