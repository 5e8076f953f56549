// Through OpenMP's tool interface, puts the work of parallel regions and tasks below the call path
// that opened them, whichever thread does it. A task's data is the path at which it stands.

#include "runtime/hooks/borrowed_paths.h"
#include "runtime/state/function_registry.h"
#include "runtime/trace/events.h"
#include "runtime/tree/thread_record.h"

#include <omp-tools.h>

#include <cstdlib>

// LLVM's OpenMP runtime loads a tool of its own for ThreadSanitizer, unless another comes first.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_init();

namespace tickwood::runtime {
namespace {

void notePath(ompt_data_t *data) { data->ptr = tickwood_thread.position.cursor->path; }

LivePath *moveTo(const void *other) {
  if (other == tickwood_thread.position.cursor->path)
    return tickwood_thread.position.cursor->path;
  LivePath &path = samePathHere(static_cast<const LivePath *>(other));
  tickwood_thread.position.cursor = path.strip;
  return &path;
}

void parallelBegin(ompt_data_t * /*task*/, const ompt_frame_t * /*frame*/, ompt_data_t *region,
                   unsigned /*threads*/, int /*flags*/, const void * /*code*/) {
  notePath(region);
}

void implicitTask(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_data_t * /*task*/,
                  unsigned /*threads*/, unsigned index, int flags) {
  // The thread that opened the region is there already, as is a program's initial thread.
  const bool isInitial = (flags & ompt_task_initial) != 0;
  if (index == 0 || tickwood_thread.isEnding ||
      (isInitial && (region == nullptr || region->ptr == nullptr)))
    return;
  LivePath *path = moveTo(endpoint == ompt_scope_begin ? region->ptr : nullptr);
  if (ThreadRecord *record = tickwood_thread.record()) {
    record->borrowed = path;
    if (tracing::tickwood_traces_calls)
      tracing::setPaused(*record, isPaused(path));
  }
}

void taskCreate(ompt_data_t * /*creator*/, const ompt_frame_t * /*frame*/, ompt_data_t *task,
                int /*flags*/, int /*hasDependences*/, const void * /*code*/) {
  notePath(task);
}

void taskSchedule(ompt_data_t *previous, ompt_task_status_t /*status*/, ompt_data_t *next) {
  if (previous == nullptr || next == nullptr)
    return;
  notePath(previous);
  moveTo(next->ptr);
}

int initialize(ompt_function_lookup_t lookUp, int /*device*/, ompt_data_t * /*tool*/) {
  const auto setCallback = reinterpret_cast<ompt_set_callback_t>(lookUp("ompt_set_callback"));
  const auto on = [&](ompt_callbacks_t event, auto callback) {
    setCallback(event, reinterpret_cast<ompt_callback_t>(callback));
  };
  on(ompt_callback_parallel_begin, parallelBegin);
  on(ompt_callback_implicit_task, implicitTask);
  on(ompt_callback_task_create, taskCreate);
  on(ompt_callback_task_schedule, taskSchedule);
  return 1;
}

} // namespace
} // namespace tickwood::runtime

extern "C" [[gnu::visibility("default")]] ompt_start_tool_result_t *
ompt_start_tool(unsigned /*version*/, const char * /*runtime*/) {
  static constinit ompt_start_tool_result_t tool{.initialize = tickwood::runtime::initialize,
                                                 .finalize = [](ompt_data_t *) {}};
  const bool userHasTool = __tsan_init != nullptr || std::getenv("OMP_TOOL_LIBRARIES") != nullptr;
  return userHasTool ? nullptr : &tool;
}
