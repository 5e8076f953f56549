#pragma once

#include "runtime/tree/thread_record.h"

// The counts of inlined copies, which lie in blocks until a profile is taken.

namespace tickwood::runtime {

/// Names a copy's call path, whether or not that exists as a LivePath.
struct CopyPlace {
  LivePath *context;
  const BodyLayout *layout; ///< Null if the context is the copy's own path.
  std::uint32_t copy;

  [[nodiscard]] const Routine &routine() const {
    return copy != 0 ? *layout->copies[copy].routine : *context->routine;
  }
  auto operator<=>(const CopyPlace &) const = default;
};

/// Calls `take(CopyPlace, abi::Quantity, amount)`. Amounts for one place add up, and one of them
/// may be negative. Needs TimerTree::mutex.
void forEachCopyCount(TimerTree &tree, auto take) {
  for (LivePath &path : tree.paths()) {
    if (path.is(Routine::Copy) && path.calls != 0)
      take(CopyPlace{&path, nullptr, 0}, abi::Quantity::Calls,
           static_cast<std::int64_t>(path.calls));
    const BodyLayout &layout = path.routine->layout;
    const std::uint64_t calls = layout.terms.empty() ? 0 : callsOf(path);
    for (const auto &[counter, copy, quantity, weight] : layout.terms) {
      const bool isAtEntry = counter == abi::Term::bodyCalls;
      if (const std::uint64_t times = isAtEntry ? calls : path.block->counter(counter).get())
        take(CopyPlace{isAtEntry ? &path : path.block->context, &layout, copy}, quantity,
             static_cast<std::int64_t>(times) * weight);
    }
  }
}

/// A copy counts even while it is switched off, so those calls are taken off again.
struct IgnoredCalls : RecordPart {
  static constexpr Slot slot = Slot::IgnoredCalls;

  /// While a copy is off, its count so far is missing from this.
  std::map<CopyPlace, std::int64_t> calls;
};

} // namespace tickwood::runtime
