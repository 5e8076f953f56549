#include "runtime/sources/openmp_loops.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/hooks/manual_scopes.h"
#include "runtime/sources/api.h"

namespace tickwood::runtime::openmp {
namespace {

struct Loops : RecordPart {
  static constexpr Slot slot = Slot::Loops;

  /// Of the loop that is about to begin.
  const char *name = nullptr;
  /// For each open row, the depth of regions at which it began.
  std::vector<int> depths;
  int depth = 0;
};

Loops *loopsIfAny() {
  const ThreadRecord *record = tickwood_thread.record();
  return record != nullptr ? record->partIfAny<Loops>() : nullptr;
}

} // namespace

void beginWork(bool isLoop) {
  Loops *loops = loopsIfAny();
  const char *name = loops != nullptr ? std::exchange(loops->name, nullptr) : nullptr;
  if (name == nullptr || !isLoop)
    return;
  endLoop();
  push(loops->depths, loops->depth);
  ThreadRecord &record = currentRecord();
  beginScope(record, api::scopeNamed(record, FunctionKind::OpenMp, name));
}

void endLoop() {
  Loops *loops = loopsIfAny();
  if (loops == nullptr || loops->depths.empty() || loops->depths.back() != loops->depth)
    return;
  loops->depths.pop_back();
  ThreadRecord &record = currentRecord();
  for (std::size_t index = record.scopes.size(); index-- > 0;)
    if (record.scopes[index].routine->functionKind == FunctionKind::OpenMp) {
      endScope(record, index);
      return;
    }
}

void changeRegionDepth(int change) {
  if (Loops *loops = loopsIfAny())
    loops->depth += change;
}

extern "C" [[gnu::visibility("default")]] void tickwood_openmp_loop(const char *name) {
  unlessInRuntime([=] {
    if (ThreadRecord *record = tickwood_thread.record())
      record->part<Loops>().name = name;
  });
}

} // namespace tickwood::runtime::openmp
