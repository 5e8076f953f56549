#include "runtime/track_pool.h"

#include "runtime/background_thread.h"
#include "runtime/fatal_signals.h"
#include "runtime/process.h"
#include "runtime/runtime_scope.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

void atThreadEnd(void * /*value*/) {
  const RuntimeScope scope;
  const std::lock_guard lock(process().mutex);
  tickwood_thread.isEnding = true;
  process().tracks.release();
  takeBackSignalStack();
  if (process().tracks.watched().empty())
    setBackgroundThreadNeeded(false);
}

/// Moves the open frames forward in time, over the pause.
void restartClock(Track &track) {
  const Ticks pause = elapsed(track.parkedSince, clock::now());
  for (Frame *frame = track.parked.top; frame != nullptr; frame = frame->outer)
    frame->start += pause;
  track.parkedSince = 0;
}

} // namespace

TrackPool::TrackPool() { pthread_key_create(&threadEndKey, atThreadEnd); }

void TrackPool::attach() {
  ThreadState &thread = tickwood_thread;
  if (thread.number == ThreadState::unnumbered) {
    thread.number = std::min<std::uint64_t>(threadCount++, mergedThreads);
    lendSignalStack();
    setBackgroundThreadNeeded(true);
  }
  std::vector<Track *> &idle = idleByThread[thread.number];
  if (idle.empty())
    idle.push_back(tracks.emplace_back(new Track(thread.number)));
  occupy(*idle.back());
  idle.pop_back();
}

void TrackPool::occupy(Track &track) {
  ThreadState &thread = tickwood_thread;
  thread.position = track.parked;
  thread.events = timeline::tickwood_traces_calls ? track.events : nullptr;
  if (thread.isEnding)
    return;
  pthread_setspecific(threadEndKey, this);
  track.watched = &thread.position;
  watchedTracks.insert(&track);
}

Track &TrackPool::vacate() {
  Track &track = *tickwood_thread.track();
  track.parked = tickwood_thread.position;
  track.watched = nullptr;
  watchedTracks.erase(&track);
  tickwood_thread.position = ThreadState().position;
  return track;
}

void TrackPool::recycle(Track &track) {
  closeFramesInside(track.parked, track.base);
  track.parked.cursor = track.tree.root().row;
  track.scopes.clear();
  timeline::noteEnd(track);
  idleByThread[track.threadNumber].push_back(&track);
}

void TrackPool::release() {
  if (tickwood_thread.track() != nullptr)
    recycle(vacate());
}

void TrackPool::park(const void *context) {
  if (tickwood_thread.track() == nullptr)
    return;
  Track &track = vacate();
  track.parkedSince = clock::now();
  track.parkedIn = context;
  if (context == nullptr)
    return;
  // Fibers often end by switching away for good. One whose context is overwritten has ended.
  if (Track *abandoned = std::exchange(parkedByContext[context], &track)) {
    restartClock(*abandoned);
    recycle(*abandoned);
  }
}

void TrackPool::unpark(Track &track) {
  parkedByContext.erase(track.parkedIn);
  restartClock(track);
  occupy(track);
}

void TrackPool::keepOnlyThisThread() {
  Track *own = tickwood_thread.track();
  const auto isForeign = [&](const Track *track) {
    return track != own && track->parkedSince == 0;
  };
  std::erase_if(tracks, isForeign);
  std::erase_if(watchedTracks, isForeign);
  idleByThread.clear();
  for (Track *track : tracks)
    track->clear(track == own ? tickwood_thread.position : track->parked);
  threadCount = own != nullptr ? own->threadNumber + 1 : 0;
}

} // namespace tickwood::runtime
