// What other libraries, and functions that keep their arguments, add to the trace.

#include "runtime/hooks/full_hooks.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"
#include "runtime/trace/link.h"
#include "runtime/trace/recorder.h"

#include <cstring>

namespace tickwood::runtime::tracing {
namespace {

using trace::Definition;

/// Threads that MPE finds running get their buffers late.
Buffer &bufferOfThread() {
  ThreadRecord &record = currentRecord();
  if (record.events == nullptr)
    withRecorder([&](Recorder &recorder) {
      if (record.events == nullptr)
        record.events = &recorder.addBuffer(record.threadNumber + 1);
    });
  return *record.events;
}

std::uint64_t labelOf(abi::ArgumentSite &site) {
  static constinit std::uint64_t siteCount = 0;
  const std::atomic_ref label(site.label);
  if (label == 0)
    withRecorder([&](Recorder &recorder) {
      Definition definition{Definition::Label, {++siteCount}};
      for (const char *name = site.names; definition.texts.size() < site.count;)
        name += definition.texts.emplace_back(name, std::strcspn(name, "\n")).size() + 1;
      recorder.define(definition);
      label = siteCount;
    });
  return label;
}

} // namespace

extern "C" {

void tickwood_trace_event(trace::EventKind kind, std::span<const std::uint64_t> fields,
                          std::uint64_t ticks) {
  if (recorder != nullptr && !guest.isInRuntime)
    recordIn(bufferOfThread(), kind, fields, ticks);
}

std::uint64_t tickwood_trace_now() { return clock::now(); }

void tickwood_trace_define(trace::Definition::Kind kind, std::span<const std::uint64_t> numbers,
                           std::initializer_list<const char *> texts) {
  withRecorder([&](Recorder &recorder) {
    recorder.define({kind, {numbers.begin(), numbers.end()}, {texts.begin(), texts.end()}},
                    /*isLasting=*/kind != trace::Definition::Communicator);
  });
}

void tickwood_trace_start() {
  const RuntimeScope scope;
  startProcess();
  const std::lock_guard lock(process().outputMutex);
  if (recorder == nullptr)
    recorder = new Recorder;
}

/// Follows the entry of a function that keeps its arguments.
[[gnu::visibility("default")]] void tickwood_arguments(abi::ArgumentSite &site,
                                                       const std::uint64_t *values) {
  const ThreadPosition &position = tickwood_thread.position;
  if (tickwood_thread.events == nullptr || guest.isInRuntime || position.top->path == nullptr ||
      position.top->isOverlay || &position.top->path->host() != &currentPath()->host())
    return;
  std::array<std::uint64_t, trace::mostFields> fields{labelOf(site)};
  std::copy_n(values, site.count, &fields[1]);
  recordIn(*tickwood_thread.events, trace::EventKind::Arguments,
           std::span(fields).first(site.count + 1));
}

} // extern "C"
} // namespace tickwood::runtime::tracing
