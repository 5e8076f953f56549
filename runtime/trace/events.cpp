#include "runtime/trace/events.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/sampling/background_thread.h"
#include "runtime/state/process.h"
#include "runtime/trace/link.h"
#include "runtime/trace/recorder.h"

#include <cstring>

namespace tickwood::runtime::tracing {

bool tickwood_traces_calls = false;

namespace {

using trace::Definition;
using trace::EventKind;

void ensureRoom(Buffer &buffer) {
  if (buffer.isFull() && (buffer.state & Buffer::Busy) == 0)
    withRecorder([&](Recorder &recorder) { recorder.makeRoom(buffer); });
}

/// The converter pairs messages by counting them, so it must see them all.
bool outlastsPause(EventKind kind) {
  return kind == EventKind::Send || kind == EventKind::Receive || kind == EventKind::Post ||
         kind == EventKind::Cancel || kind == EventKind::NewCommunicator ||
         kind == EventKind::FreeCommunicator;
}

void emit(ThreadRecord &record, EventKind kind, std::initializer_list<std::uint64_t> fields = {},
          Ticks now = 0) {
  if (tickwood_traces_calls)
    recordIn(*record.events, kind, fields, now);
}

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

std::uint64_t labelOf(const ObjectType &type) { return reinterpret_cast<std::uintptr_t>(&type); }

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

void recordIn(Buffer &buffer, EventKind kind, std::span<const std::uint64_t> fields, Ticks now) {
  if (now == 0)
    now = clock::now();
  ensureRoom(buffer);
  const std::uint8_t state = buffer.state;
  if (state == 0 || (state == Buffer::Paused && outlastsPause(kind)))
    buffer.append(now, state,
                  [&](char *at, Ticks delay) { return trace::putEvent(at, delay, kind, fields); });
}

void startTracingCalls() {
  recorder = new Recorder;
  tickwood_traces_calls = true;
  Key key = 0;
  for (const Function &placeholder : process().functions.all())
    defineFunction(++key, placeholder, /*isMark=*/false);
}

Buffer *bufferFor(std::uint32_t threadNumber) {
  Buffer *buffer = nullptr;
  if (tickwood_traces_calls)
    withRecorder([&](Recorder &recorder) { buffer = &recorder.addBuffer(threadNumber + 1); });
  return buffer;
}

void defineFunction(Key key, const Function &function, bool isMark) {
  if (!tickwood_traces_calls)
    return;
  trace::TracedFunction traced{key, function, isMark};
  traced.function.hidden |= key == offKey;
  withRecorder([&](Recorder &recorder) { recorder.define(traced.definition()); });
}

void defineObjectType(const ObjectType &type) {
  if (tickwood_traces_calls)
    withRecorder([&](Recorder &recorder) {
      recorder.define({Definition::Label, {labelOf(type)}, {type.first}});
    });
}

Buffer *bufferForCall(ThreadRecord &record) {
  if (!tickwood_traces_calls)
    return nullptr;
  ensureRoom(*record.events);
  return record.events;
}

void noteScope(ThreadRecord &record, Key key, bool begins, Ticks now) {
  if (key == pausedKey)
    setPaused(record, begins || record.hasOpenPause());
  else
    emit(record, begins ? EventKind::ScopeBegin : EventKind::ScopeEnd, {key}, now);
}

void noteCountedOnly(ThreadRecord &record, Key key) {
  if (!tickwood_traces_calls || key == offKey || record.events->state != 0)
    return;
  recorder.load()->hasCountedOnly = true;
  emit(record, EventKind::CountedOnly, {key});
}

void noteObject(ThreadRecord &record, const ObjectType &type, bool isCreated, std::int64_t live) {
  emit(record, isCreated ? EventKind::Created : EventKind::Destroyed,
       {labelOf(type), static_cast<std::uint64_t>(live)});
}

void noteEnd(ThreadRecord &record) {
  setPaused(record, false);
  emit(record, EventKind::Gap);
}

void setPaused(ThreadRecord &record, bool isPaused) {
  if (!tickwood_traces_calls || record.events->state != (isPaused ? 0 : Buffer::Paused))
    return;
  const RuntimeScope scope;
  if (isPaused) {
    emit(record, EventKind::Pause);
    record.events->state = record.events->state | Buffer::Paused;
  } else {
    record.events->state = 0;
    restate(record, &record == tickwood_thread.record() ? tickwood_thread.position : record.parked);
  }
}

void restate(ThreadRecord &record, const ThreadPosition &position) {
  if (!tickwood_traces_calls)
    return;
  const RuntimeScope scope;
  const Ticks now = clock::now();
  emit(record, EventKind::Gap, {}, now);
  for (const TimedFrame *frame = &record.base; frame != position.top && frame->inner != nullptr;) {
    frame = frame->inner;
    if (frame->path != nullptr && !frame->isOverlay)
      emit(record, EventKind::Reenter, {frame->path->key}, now);
  }
  for (const OpenScope &open : record.scopes)
    if (open.key != offKey)
      emit(record, EventKind::ScopeBegin, {open.key}, now);
}

void recoverFromJump(ThreadRecord &record, const ThreadPosition &position, bool leftHook) {
  if (record.events == nullptr)
    return;
  if (record.events->state == Buffer::Busy) {
    // The jump may have stayed within the handler, above the frame of the interrupted hook.
    for (const TimedFrame *frame = position.top; frame->outer != nullptr; frame = frame->outer)
      if (frame->path == nullptr)
        return;
    record.events->state = record.hasOpenPause() ? Buffer::Paused : 0;
  } else if (!leftHook) {
    return;
  }
  restate(record, position);
}

} // namespace tickwood::runtime::tracing

using namespace tickwood;
using namespace tickwood::runtime;

extern "C" {

void tickwood_trace_event(trace::EventKind kind, std::span<const std::uint64_t> fields,
                          std::uint64_t ticks) {
  if (tracing::recorder != nullptr && !tickwood_thread.isInRuntime)
    tracing::recordIn(tracing::bufferOfThread(), kind, fields, ticks);
}

std::uint64_t tickwood_trace_now() { return clock::now(); }

void tickwood_trace_define(trace::Definition::Kind kind, std::span<const std::uint64_t> numbers,
                           std::initializer_list<const char *> texts) {
  tracing::withRecorder([&](tracing::Recorder &recorder) {
    recorder.define({kind, {numbers.begin(), numbers.end()}, {texts.begin(), texts.end()}},
                    /*isLasting=*/kind != trace::Definition::Communicator);
  });
}

void tickwood_trace_start() {
  const RuntimeScope scope;
  startProcess();
  const std::lock_guard lock(process().outputMutex);
  if (tracing::recorder == nullptr)
    tracing::recorder = new tracing::Recorder;
  wakeBackgroundThread();
}

/// Follows the entry of a function that keeps its arguments.
[[gnu::visibility("default")]] void tickwood_arguments(abi::ArgumentSite &site,
                                                       const std::uint64_t *values) {
  const ThreadPosition &position = tickwood_thread.position;
  if (tickwood_thread.events == nullptr || tickwood_thread.isInRuntime ||
      position.top->path == nullptr || position.top->path != position.cursor->path)
    return;
  std::array<std::uint64_t, trace::mostFields> fields{tracing::labelOf(site)};
  std::copy_n(values, site.count, &fields[1]);
  tracing::recordIn(*tickwood_thread.events, trace::EventKind::Arguments,
                    std::span(fields).first(site.count + 1));
}

} // extern "C"
