#include "runtime/sources/whole_program.h"

#include "runtime/hooks/frames.h"
#include "runtime/hooks/library_calls.h"
#include "runtime/state/process.h"

namespace tickwood::runtime {
namespace {

constexpr std::uint64_t notableNanoseconds = 500'000'000;

constinit NamedDescriptor wholeProgram(uninstrumentedName, FunctionKind::Placeholder);
constinit std::atomic<bool> hasInstrumentedBinary = false;
constinit std::atomic<bool> hasInstrumentedExecutable = false;

} // namespace

bool samplesWholeProgram() { return options().preloadedFor != 0 && !hasInstrumentedExecutable; }

void enterWholeProgram() {
  if (samplesWholeProgram())
    beginCall(wholeProgram.descriptor);
}

void noteInstrumentedBinary(bool isExecutable) {
  hasInstrumentedBinary = true;
  ThreadRecord *record = tickwood_thread.record();
  if (isExecutable && samplesWholeProgram() && record != nullptr) {
    closeFramesInside(tickwood_thread.position, record->base);
    record->clear(tickwood_thread.position, /*timesAgain=*/false);
  }
  if (isExecutable)
    hasInstrumentedExecutable = true;
}

bool isBystander(bool isAboutToExec) {
  const Process &state = process();
  const bool isCommand = state.pid == state.options.preloadedFor && !isAboutToExec;
  return state.options.preloadedFor != 0 && !isCommand && !hasInstrumentedBinary &&
         !state.place.sawMpi && clock::nanoseconds(CLOCK_PROCESS_CPUTIME_ID) < notableNanoseconds;
}

} // namespace tickwood::runtime
