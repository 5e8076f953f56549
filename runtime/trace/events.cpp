#include "runtime/trace/events.h"

#include "runtime/trace/recorder.h"

namespace tickwood::runtime::tracing {

namespace {

using trace::EventKind;

void ensureRoom(Buffer &buffer) {
  if (buffer.isFull() && (buffer.state & Buffer::Busy) == 0)
    withRecorder([&](Recorder &recorder) { recorder.makeRoom(buffer); });
}

/// The converter pairs messages by counting them, so it must see them all.
bool outlastsPause(EventKind kind) {
  return kind == EventKind::Send || kind == EventKind::SendDone || kind == EventKind::Receive ||
         kind == EventKind::Post || kind == EventKind::Cancel ||
         kind == EventKind::NewCommunicator || kind == EventKind::FreeCommunicator;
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

void emit(ThreadRecord &record, EventKind kind, std::initializer_list<std::uint64_t> fields,
          Ticks now) {
  if (tickwood_traces_calls)
    recordIn(*record.events, kind, fields, now);
}

Buffer *bufferForCall(ThreadRecord &record) {
  if (!tickwood_traces_calls)
    return nullptr;
  ensureRoom(*record.events);
  return record.events;
}

void noteScope(ThreadRecord &record, const Routine &scope, bool begins, Ticks now) {
  if (scope.function == pausedFunction)
    setPaused(record, begins || record.hasOpenPause());
  else
    emit(record, begins ? EventKind::ScopeBegin : EventKind::ScopeEnd, {scope.traceKey()}, now);
}

void noteCountedOnly(ThreadRecord &record, const Routine &routine) {
  if (!tickwood_traces_calls || routine.function == unnamedFunction || record.events->state != 0)
    return;
  recorder.load()->hasCountedOnly = true;
  emit(record, EventKind::CountedOnly, {routine.traceKey()});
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
      emit(record, EventKind::Reenter, {frame->path->routine->traceKey()}, now);
  }
  for (const OpenScope &open : record.scopes)
    if (open.path != nullptr)
      emit(record, EventKind::ScopeBegin, {open.routine->traceKey()}, now);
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
