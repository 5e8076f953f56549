#include "runtime/tree/timer_tree.h"

#include <gtest/gtest.h>

#include <random>

namespace tickwood::runtime {
namespace {

constexpr std::uint64_t noCap = ~std::uint64_t{0};

class Routines {
public:
  const Routine &operator()(Key key, Routine::Kind kind = Routine::Body) {
    Routine &routine = byKey[key];
    routine.key = key;
    routine.kind = kind;
    return routine;
  }

  std::map<Key, Routine> byKey;
};

/// What the inline code finds; null for a miss.
CallCell *cellFor(const Strip *strip, Key key) {
  auto *cell = reinterpret_cast<CallCell *>(reinterpret_cast<std::uintptr_t>(strip) +
                                            CellTable::offsetOf(key));
  return cell->strip == strip ? cell : nullptr;
}

LivePath &countInline(TimerTree &tree, LivePath &caller, const Routine &routine) {
  LivePath &callee = tree.callee(caller, routine);
  callee.isCountedOnly = true;
  tree.countInline(caller, callee);
  return callee;
}

TEST(TimerTree, AddsOnePathForEachPairInRecursion) {
  Routines routines;
  TimerTree tree(noCap);
  LivePath *path = &tree.root();
  for (Key depth = 0; depth < 1000; ++depth)
    path = &tree.callee(*path, routines(1 + (depth % 2)));
  EXPECT_EQ(tree.paths().size(), 5);
  EXPECT_TRUE(path->isRecursive);
  EXPECT_FALSE(tree.hasMergedCycles());
}

TEST(TimerTree, BoundsRecursionThroughInlinedCopies) {
  Routines routines;
  TimerTree tree(noCap);
  LivePath *path = &tree.root();
  for (int depth = 0; depth < 1000; ++depth)
    path = &tree.callee(tree.callee(*path, routines(1)), routines(1 << 30, Routine::Copy));
  EXPECT_EQ(tree.paths().size(), 5);
}

TEST(TimerTree, MergesADenseCycleAndKeepsEachCaller) {
  constexpr Key functions = 20;
  Routines routines;
  TimerTree tree(noCap);
  std::minstd_rand random(1);
  for (int walk = 0; walk < 50'000; ++walk) {
    LivePath *path = &tree.root();
    for (int depth = 0; depth < 9; ++depth) {
      const Key caller = path->key;
      path = &tree.callee(*path, routines(1 + (random() % functions)));
      ASSERT_EQ(path->parent->key, caller);
    }
  }
  EXPECT_TRUE(tree.hasMergedCycles());
  EXPECT_LT(tree.paths().size(), 8 * functions * functions);
}

TEST(TimerTree, ListsPathsPastTheCapFlat) {
  Routines routines;
  TimerTree tree(0);
  LivePath &first = tree.callee(tree.root(), routines(1));
  const LivePath &second = tree.callee(first, routines(2));
  EXPECT_EQ(first.parent->routine, &pastCapRoutine);
  EXPECT_EQ(second.parent, first.parent);
}

TEST(TimerTree, PlacesCopiesAroundAScope) {
  Routines routines;
  const Routine &start = routines(11, Routine::Copy);
  const Routine &finish = routines(12, Routine::Copy);
  const Routine &stage = routines(13, Routine::Scope);
  routines.byKey[1].layout = {
      .copies{{&rootRoutine, 0}, {&start, 0}, {&finish, 0}},
      .terms{{.counter = 0, .copy = 2, .quantity = abi::Quantity::Calls, .weight = 3}},
      .counterCount = 1};
  TimerTree tree(noCap);
  LivePath &body = tree.callee(tree.root(), routines(1));
  LivePath &inStage = tree.callee(tree.callee(body, start), stage);
  body.block->counter(0) = 5;
  tree.rebase(*body.block, inStage);

  EXPECT_EQ(tree.callee(body, finish).calls, 15);
  EXPECT_EQ(body.block->counter(0), 0);
  EXPECT_EQ(&tree.pathOfCopy(*body.block, 1), &inStage);
  EXPECT_EQ(&tree.pathOfCopy(*body.block, 2), &tree.callee(tree.callee(body, stage), finish));
}

TEST(CellTable, FindsEveryOpenCellAndNoOther) {
  constexpr Key functions = 300;
  Routines routines;
  TimerTree tree(noCap);
  std::minstd_rand random(2);
  std::map<std::pair<LivePath *, Key>, LivePath *> open;
  for (int call = 0; call < 3000; ++call) {
    LivePath &caller = tree.paths()[random() % std::min<std::size_t>(tree.paths().size(), 200)];
    const Key key = 1 + (random() % functions);
    open[{&caller, key}] = &countInline(tree, caller, routines(key));
  }
  for (LivePath &caller : tree.paths())
    for (Key key = 0; key <= functions; ++key) {
      const CallCell *cell = cellFor(caller.strip, key);
      const auto callee = open.find({&caller, key});
      ASSERT_EQ(cell != nullptr ? cell->calleesStrip.get() : nullptr,
                callee != open.end() ? callee->second->strip : nullptr);
    }
}

TEST(CellTable, KeepsCountsWhenAStripMoves) {
  Routines routines;
  TimerTree tree(noCap);
  const LivePath &callee = countInline(tree, tree.root(), routines(1));
  const Strip *old = tree.root().strip;
  cellFor(old, 1)->calls += 2;
  countInline(tree, tree.root(), routines(60'000));
  ASSERT_NE(tree.root().strip, old);
  cellFor(old, 1)->calls += 3;
  cellFor(tree.root().strip, 1)->calls += 4;
  EXPECT_EQ(callsOf(callee), 9);
}

TEST(CellTable, MissesATimedCalleeAndARetiredStrip) {
  Routines routines;
  TimerTree tree(noCap);
  LivePath &timed = countInline(tree, tree.root(), routines(1));
  countInline(tree, tree.root(), routines(2));
  timeAgain(timed);
  const Strip *old = tree.root().strip;
  EXPECT_EQ(cellFor(old, 1), nullptr);
  EXPECT_NE(cellFor(old, 2), nullptr);

  tree.retireStrip(tree.root());
  EXPECT_EQ(cellFor(old, 2), nullptr);
  EXPECT_EQ(old->path, nullptr);
  EXPECT_EQ(RetiredStrip::formerPathOf(*old), &tree.root());
}

} // namespace
} // namespace tickwood::runtime
