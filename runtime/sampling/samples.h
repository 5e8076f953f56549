#pragma once

#include "runtime/tree/thread_record.h"

#include <ucontext.h>

namespace tickwood::runtime {

/// What one thread's samples have found.
struct Samples : RecordPart {
  static constexpr Slot slot = Slot::Samples;

  enum Mode : std::uint8_t { User, Kernel, KernelWithFewFaults };

  struct Place {
    /// The innermost timed path, whose measured time the samples share out. Null if there was none.
    LivePath *timed;
    LivePath *path;
    std::uintptr_t address;
    /// The innermost address in the path's body: `address`, or the call that led there. 0 if
    /// unknown.
    std::uintptr_t caller;
    std::uint32_t era; ///< See BinaryHistory.
    Mode mode;

    auto operator<=>(const Place &) const = default;
  };

  struct Weight {
    double seconds = 0;
    double squares = 0;
  };

  /// In order of timed path.
  std::map<Place, Weight> places;
};

std::uintptr_t instructionOf(const ucontext_t &context);

/// For the thread that `context` has interrupted. Needs a RuntimeScope.
void addSample(const ucontext_t &context, double seconds, Samples::Mode mode);

} // namespace tickwood::runtime
