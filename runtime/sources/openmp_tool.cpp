// Through OpenMP's tool interface, puts the work of parallel regions and tasks below the call path
// that opened them, whichever thread does it. A task's data is that path, and a region's its team.

#include "runtime/hooks/full_hooks.h"
#include "runtime/sources/openmp_loops.h"
#include "runtime/sources/openmp_target.h"
#include "runtime/sources/openmp_waits.h"
#include "runtime/trace/events.h"

#include <omp-tools.h>

#include <cstdlib>
#include <optional>

namespace tickwood::runtime {
namespace {

/// Where a thread stood when it took up each of the tasks that it is running, one inside the other.
struct InterruptedTasks : RecordPart {
  static constexpr Slot slot = Slot::InterruptedTasks;

  struct Task {
    const ompt_data_t *data;
    Strip *cursor;
    bool wasWaiting;
  };

  std::vector<Task> stack;
};

LivePath &moveTo(const void *other) {
  ThreadRecord &record = currentRecord();
  LivePath &here = tickwood_thread.position.path();
  LivePath &path =
      other == &here ? here : record.tree.pathLike(static_cast<const LivePath *>(other));
  tickwood_thread.position.cursor = path.strip;
  return path;
}

void parallelBegin(ompt_data_t * /*task*/, const ompt_frame_t * /*frame*/, ompt_data_t *region,
                   unsigned /*threads*/, int /*flags*/, const void * /*code*/) {
  region->ptr = openmp::openTeam();
  openmp::changeRegionDepth(1);
}

void parallelEnd(ompt_data_t *region, ompt_data_t * /*task*/, int /*flags*/,
                 const void * /*code*/) {
  openmp::changeRegionDepth(-1);
  if (region != nullptr && region->ptr != nullptr)
    openmp::closeTeam(*static_cast<openmp::Team *>(region->ptr));
}

void implicitTask(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_data_t * /*task*/,
                  unsigned threads, unsigned index, int flags) {
  auto *team = endpoint == ompt_scope_begin && region != nullptr
                   ? static_cast<openmp::Team *>(region->ptr)
                   : nullptr;
  if (team != nullptr && index == 0)
    openmp::enterTeam(*team, index, threads);
  // The thread that opened the region is there already, as is a program's initial thread.
  const bool isInitial = (flags & ompt_task_initial) != 0;
  if (index == 0 || guest.isEnding || (isInitial && (region == nullptr || region->ptr == nullptr)))
    return;
  const void *opener = openmp::openerOf(team);
  if (opener == nullptr && tickwood_thread.record() == nullptr)
    return;
  LivePath &path = moveTo(opener);
  tickwood_thread.record()->borrowed = &path;
  if (tickwood_traces_calls)
    tracing::setPaused(*tickwood_thread.record(), isPaused(&path));
  if (team != nullptr)
    openmp::enterTeam(*team, index, threads);
}

void taskCreate(ompt_data_t * /*creator*/, const ompt_frame_t * /*frame*/, ompt_data_t *task,
                int /*flags*/, int /*hasDependences*/, const void * /*code*/) {
  task->ptr = currentPath();
}

// A cancelled task ends without having begun, and an untied one that yields says so from within its
// own body, before that returns. So only the order in which this thread took tasks up is trusted.
void taskSchedule(ompt_data_t *previous, ompt_task_status_t status, ompt_data_t *next) {
  if (previous == nullptr || next == nullptr ||
      (tickwood_thread.record() == nullptr && next->ptr == nullptr))
    return;
  ThreadPosition &position = tickwood_thread.position;
  auto &stack = currentRecord().part<InterruptedTasks>().stack;
  if (!stack.empty() && stack.back().data == next) {
    position.cursor = stack.back().cursor;
    if (stack.back().wasWaiting)
      openmp::resumeWait();
    stack.pop_back();
  } else if (status == ompt_task_switch || status == ompt_task_yield) {
    push(stack, {previous, position.cursor, openmp::suspendWait()});
    moveTo(next->ptr);
  }
}

void waitInRegion(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t * /*region*/,
                  ompt_data_t * /*task*/, const void * /*code*/) {
  openmp::Wait wait = openmp::Wait::Barrier;
  if (kind == ompt_sync_region_barrier_implicit_parallel || kind == ompt_sync_region_barrier_teams)
    wait = openmp::Wait::Join;
  else if (kind == ompt_sync_region_taskwait || kind == ompt_sync_region_taskgroup)
    wait = openmp::Wait::Tasks;
  if (endpoint != ompt_scope_begin) {
    openmp::endWait(wait);
    return;
  }
  if (wait != openmp::Wait::Tasks)
    openmp::endLoop();
  openmp::beginWait(wait);
}

void shareWork(ompt_work_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t * /*region*/,
               ompt_data_t * /*task*/, std::uint64_t /*count*/, const void * /*code*/) {
  // OpenMP 5.2 has a kind for each schedule, from this number on.
  constexpr int firstSchedule = 10;
  const bool isLoop = kind == ompt_work_loop || kind >= firstSchedule;
  if (endpoint == ompt_scope_begin)
    openmp::beginWork(isLoop);
  else if (isLoop)
    openmp::endLoop();
}

/// Tests of a lock do not wait.
std::optional<openmp::Wait> waitFor(ompt_mutex_t kind) {
  switch (kind) {
  case ompt_mutex_lock:
  case ompt_mutex_nest_lock:
    return openmp::Wait::Lock;
  case ompt_mutex_critical:
    return openmp::Wait::Critical;
  case ompt_mutex_ordered:
    return openmp::Wait::Ordered;
  default:
    return std::nullopt;
  }
}

/// A lock that its holder takes again is reported alike, whether that was a test or not.
[[gnu::tls_model("initial-exec")]] constinit thread_local bool awaitsLock = false;

void mutexAcquire(ompt_mutex_t kind, unsigned /*hint*/, unsigned /*implementation*/,
                  ompt_wait_id_t /*lock*/, const void * /*code*/) {
  if (const std::optional<openmp::Wait> wait = waitFor(kind)) {
    awaitsLock = true;
    openmp::beginWait(*wait);
  }
}

void mutexAcquired(ompt_mutex_t kind, ompt_wait_id_t lock, const void * /*code*/) {
  if (const std::optional<openmp::Wait> wait = waitFor(kind);
      wait && std::exchange(awaitsLock, false))
    openmp::endWait(*wait, lock);
}

void nestLock(ompt_scope_endpoint_t endpoint, ompt_wait_id_t lock, const void *code) {
  if (endpoint == ompt_scope_begin)
    mutexAcquired(ompt_mutex_nest_lock, lock, code);
}

template <auto callback, typename... Arguments> void guarded(Arguments... arguments) {
  unlessInRuntime([&] { callback(arguments...); });
}

template <auto callback, typename... Arguments>
ompt_callback_t erased(void (* /*type*/)(Arguments...)) {
  return reinterpret_cast<ompt_callback_t>(&guarded<callback, Arguments...>);
}

int initialize(ompt_function_lookup_t lookUp, int /*device*/, ompt_data_t * /*tool*/) {
  const auto on = reinterpret_cast<ompt_set_callback_t>(lookUp("ompt_set_callback"));
  on(ompt_callback_parallel_begin, erased<parallelBegin>(parallelBegin));
  on(ompt_callback_parallel_end, erased<parallelEnd>(parallelEnd));
  on(ompt_callback_work, erased<shareWork>(shareWork));
  on(ompt_callback_sync_region_wait, erased<waitInRegion>(waitInRegion));
  on(ompt_callback_mutex_acquire, erased<mutexAcquire>(mutexAcquire));
  on(ompt_callback_mutex_acquired, erased<mutexAcquired>(mutexAcquired));
  on(ompt_callback_nest_lock, erased<nestLock>(nestLock));
  on(ompt_callback_implicit_task, erased<implicitTask>(implicitTask));
  on(ompt_callback_task_create, erased<taskCreate>(taskCreate));
  on(ompt_callback_task_schedule, erased<taskSchedule>(taskSchedule));
  watchOpenMpTargets(on);
  return 1;
}

} // namespace
} // namespace tickwood::runtime

extern "C" [[gnu::visibility("default")]] ompt_start_tool_result_t *
ompt_start_tool(unsigned /*version*/, const char * /*runtime*/) {
  static constinit ompt_start_tool_result_t tool{.initialize = tickwood::runtime::initialize,
                                                 .finalize = [](ompt_data_t *) {}};
  // LLVM's OpenMP runtime loads a tool of its own for ThreadSanitizer, unless another comes first.
  const bool userHasTool =
      tickwood::runtime::usesThreadSanitizer() || std::getenv("OMP_TOOL_LIBRARIES") != nullptr;
  return userHasTool ? nullptr : &tool;
}
