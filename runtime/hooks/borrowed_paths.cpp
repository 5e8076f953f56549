#include "runtime/hooks/borrowed_paths.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/tree/thread_record.h"

namespace tickwood::runtime {

LivePath &calleeOf(TimerTree &tree, LivePath &caller, Key key) {
  if (LivePath *known = caller.findCallee(key))
    return *known;
  const RuntimeScope scope;
  return tree.callee(caller, key);
}

LivePath &samePathHere(const LivePath *other) {
  TimerTree &tree = currentRecord().tree;
  if (other == nullptr || other->parent == nullptr)
    return tree.root();
  return calleeOf(tree, samePathHere(other->parent), other->key);
}

} // namespace tickwood::runtime
