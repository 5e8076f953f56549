#include "runtime/borrowed_paths.h"

#include "runtime/full_hooks.h"
#include "runtime/runtime_scope.h"
#include "runtime/track.h"

namespace tickwood::runtime {

Node &sameNodeHere(const Node *other) {
  TimerTree &tree = attachedTrack().tree;
  if (other == nullptr || other->parent == nullptr)
    return tree.root();
  Node &caller = sameNodeHere(other->parent);
  if (Node *known = caller.findCallee(other->key))
    return *known;
  const RuntimeScope scope;
  return tree.callee(caller, other->key);
}

} // namespace tickwood::runtime
