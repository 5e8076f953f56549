#include "runtime/trace/events.h"

#include "runtime/background_thread.h"
#include "runtime/full_hooks.h"
#include "runtime/process.h"
#include "runtime/trace/link.h"
#include "runtime/trace/recorder.h"

#include <cstring>

namespace tickwood::runtime::timeline {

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

void record(Track &track, EventKind kind, std::initializer_list<std::uint64_t> fields = {},
            Ticks now = 0) {
  if (tickwood_traces_calls)
    recordIn(*track.events, kind, fields, now);
}

/// Threads that MPE finds running get their buffers late.
Buffer &bufferOfThread() {
  Track &track = currentTrack();
  if (track.events == nullptr)
    withRecorder([&](Recorder &recorder) {
      if (track.events == nullptr)
        track.events = &recorder.addBuffer(track.threadNumber + 1);
    });
  return *track.events;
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

Buffer *bufferForCall(Track &track) {
  if (!tickwood_traces_calls)
    return nullptr;
  ensureRoom(*track.events);
  return track.events;
}

void noteScope(Track &track, Key key, bool begins, Ticks now) {
  if (key == pausedKey)
    setPaused(track, begins || track.hasOpenPause());
  else
    record(track, begins ? EventKind::ScopeBegin : EventKind::ScopeEnd, {key}, now);
}

void noteCountedOnly(Track &track, Key key) {
  if (!tickwood_traces_calls || key == offKey || track.events->state != 0)
    return;
  recorder.load()->hasCountedOnly = true;
  record(track, EventKind::CountedOnly, {key});
}

void noteObject(Track &track, const ObjectType &type, bool isCreated, std::int64_t live) {
  record(track, isCreated ? EventKind::Created : EventKind::Destroyed,
         {labelOf(type), static_cast<std::uint64_t>(live)});
}

void noteEnd(Track &track) {
  setPaused(track, false);
  record(track, EventKind::Gap);
}

void setPaused(Track &track, bool isPaused) {
  if (!tickwood_traces_calls || track.events->state != (isPaused ? 0 : Buffer::Paused))
    return;
  const RuntimeScope scope;
  if (isPaused) {
    record(track, EventKind::Pause);
    track.events->state = track.events->state | Buffer::Paused;
  } else {
    track.events->state = 0;
    restate(track, &track == tickwood_thread.track() ? tickwood_thread.position : track.parked);
  }
}

void restate(Track &track, const Position &position) {
  if (!tickwood_traces_calls)
    return;
  const RuntimeScope scope;
  const Ticks now = clock::now();
  record(track, EventKind::Gap, {}, now);
  for (const Frame *frame = &track.base; frame != position.top && frame->inner != nullptr;) {
    frame = frame->inner;
    if (frame->node != nullptr && !frame->isOverlay)
      record(track, EventKind::Reenter, {frame->node->key}, now);
  }
  for (const OpenScope &open : track.scopes)
    if (open.key != offKey)
      record(track, EventKind::ScopeBegin, {open.key}, now);
}

void recoverFromJump(Track &track, const Position &position, bool leftHook) {
  if (track.events == nullptr)
    return;
  if (track.events->state == Buffer::Busy) {
    // The jump may have stayed within the handler, above the frame of the interrupted hook.
    for (const Frame *frame = position.top; frame->outer != nullptr; frame = frame->outer)
      if (frame->node == nullptr)
        return;
    track.events->state = track.hasOpenPause() ? Buffer::Paused : 0;
  } else if (!leftHook) {
    return;
  }
  restate(track, position);
}

} // namespace tickwood::runtime::timeline

using namespace tickwood;
using namespace tickwood::runtime;

extern "C" {

void tickwood_trace_event(trace::EventKind kind, std::span<const std::uint64_t> fields,
                          std::uint64_t ticks) {
  if (timeline::recorder != nullptr && !tickwood_thread.isInRuntime)
    timeline::recordIn(timeline::bufferOfThread(), kind, fields, ticks);
}

std::uint64_t tickwood_trace_now() { return clock::now(); }

void tickwood_trace_define(trace::Definition::Kind kind, std::span<const std::uint64_t> numbers,
                           std::initializer_list<const char *> texts) {
  timeline::withRecorder([&](timeline::Recorder &recorder) {
    recorder.define({kind, {numbers.begin(), numbers.end()}, {texts.begin(), texts.end()}},
                    /*isLasting=*/kind != trace::Definition::Communicator);
  });
}

void tickwood_trace_start() {
  const RuntimeScope scope;
  startProcess();
  const std::lock_guard lock(process().outputMutex);
  if (timeline::recorder == nullptr)
    timeline::recorder = new timeline::Recorder;
  wakeBackgroundThread();
}

/// Follows the entry of a function that keeps its arguments.
[[gnu::visibility("default")]] void tickwood_arguments(abi::ArgumentSite &site,
                                                       const std::uint64_t *values) {
  const Position &position = tickwood_thread.position;
  if (tickwood_thread.events == nullptr || tickwood_thread.isInRuntime ||
      position.top->node == nullptr || position.top->node != position.cursor->node)
    return;
  std::array<std::uint64_t, trace::mostFields> fields{timeline::labelOf(site)};
  std::copy_n(values, site.count, &fields[1]);
  timeline::recordIn(*tickwood_thread.events, trace::EventKind::Arguments,
                     std::span(fields).first(site.count + 1));
}

} // extern "C"
