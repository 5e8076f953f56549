#include "runtime/borrowed_paths.h"

#include "runtime/full_hooks.h"
#include "runtime/runtime_scope.h"
#include "runtime/track.h"

namespace tickwood::runtime {

Node &calleeOf(TimerTree &tree, Node &caller, Key key) {
  if (Node *known = caller.findCallee(key))
    return *known;
  const RuntimeScope scope;
  return tree.callee(caller, key);
}

Node &sameNodeHere(const Node *other) {
  TimerTree &tree = currentTrack().tree;
  if (other == nullptr || other->parent == nullptr)
    return tree.root();
  return calleeOf(tree, sameNodeHere(other->parent), other->key);
}

} // namespace tickwood::runtime
