#include "tools/trace/replay.h"

#include "tools/trace/thread_player.h"

#include <fmt/format.h>

#include <queue>
#include <utility>

namespace tickwood::trace {
namespace {

/// How long after a receive its send is still looked for: far more than clocks stay apart.
constexpr Time patience = 1'000'000'000;

class Replay {
public:
  Replay(Catalogue &catalogue, Sink &sink)
      : playback(catalogue, sink), progress("Converting", catalogue.recording.eventBytes) {
    const std::vector<RecordedProcess> &processes = catalogue.recording.processes;
    std::uint64_t origin = processes.front().timeOf(processes.front().firstTicks);
    for (const RecordedProcess &process : processes)
      if (const std::uint64_t start = process.timeOf(process.firstTicks);
          static_cast<std::int64_t>(start - origin) < 0)
        origin = start;
    for (const RecordedProcess &process : processes)
      addThreads(process, origin);
  }

  ReplayFacts run(Time until) && {
    while (!queue.empty()) {
      const Turn turn = queue.top();
      queue.pop();
      if (turn.ticket == turn.thread->ticket)
        take(*turn.thread, until);
    }
    playback.sink.finish();
    facts.sends = playback.matcher.sends;
    facts.receives = playback.matcher.receives;
    facts.matches = playback.matcher.matches;
    facts.countedOnlyFunctions = playback.countedOnly.size();
    return facts;
  }

private:
  struct Thread {
    Thread(Playback &playback, LaneIndex lane, EventStream stream)
        : player(playback, lane, std::move(stream)) {}

    ThreadPlayer player;
    std::uint64_t ticket = 0; ///< Of its one turn in the queue that still counts.
    bool isWaiting = false;
  };

  struct Turn {
    Time time;
    std::uint64_t ticket;
    Thread *thread;

    bool operator<(const Turn &other) const {
      return std::tie(time, ticket) > std::tie(other.time, other.ticket);
    }
  };

  void addThreads(const RecordedProcess &process, std::uint64_t origin) {
    std::vector<Lane> &lanes = playback.catalogue.lanes;
    std::map<std::uint64_t, unsigned> streamsOfThread;
    for (const auto &[number, stream] : process.streams) {
      Lane lane{.process = &process, .kind = Lane::Counters, .name = "counters"};
      if (stream.thread != 0) {
        lane.kind = Lane::Calls;
        lane.thread = stream.thread - 1;
        lane.name = fmt::format("thread {}", lane.thread);
        if ((stream.thread & DeviceQueue::flag) != 0) {
          const auto [device, queue] = DeviceQueue::of(stream.thread);
          lane.name = fmt::format("GPU {}, stream {}", device, queue);
          lane.isDevice = true;
        }
        if (const unsigned others = streamsOfThread[stream.thread]++; others > 0)
          lane.name += fmt::format(", stack {}", others + 1);
      }
      lanes.push_back(std::move(lane));
      Thread &thread = threads.emplace_back(playback, lanes.size() - 1,
                                            EventStream(process, stream, origin, &progress));
      schedule(thread, thread.player.stream.time);
    }
  }

  void schedule(Thread &thread, Time time) {
    thread.ticket = ++tickets;
    queue.push({time, thread.ticket, &thread});
  }

  /// Plays a thread until another is due, or it must wait for a send.
  void take(Thread &thread, Time until) {
    EventStream &stream = thread.player.stream;
    do {
      if (stream.hasEnded || stream.time > until) {
        facts.isWhole &= stream.hasEnded;
        facts.end = std::max(facts.end, stream.time);
        thread.player.finish(stream.time);
        return;
      }
      if (stream.event.kind == EventKind::Receive && !mayReceive(thread))
        return;
      if (stream.event.kind == EventKind::Send)
        wakeReceivers(thread.player.channel(), stream.time);
      thread.player.play();
    } while (queue.empty() || stream.time <= queue.top().time);
    schedule(thread, stream.time);
  }

  /// Otherwise it has scheduled the thread's next try.
  bool mayReceive(Thread &thread) {
    EventStream &stream = thread.player.stream;
    const MessageMatcher::Channel channel = thread.player.channel();
    const MessageMatcher::Sent *sent = playback.matcher.find(channel, stream.event.fields[4]);
    if (std::exchange(thread.isWaiting, false)) {
      waiting.erase({channel, &thread});
    } else if (sent == nullptr) {
      thread.isWaiting = true;
      waiting.insert({channel, &thread});
      schedule(thread, stream.time + patience);
      return false;
    }
    if (sent != nullptr && sent->time >= stream.time) {
      ++facts.movedReceives;
      facts.longestMove = std::max(facts.longestMove, sent->time + 1 - stream.time);
      stream.putOff(sent->time + 1);
    }
    return true;
  }

  void wakeReceivers(const MessageMatcher::Channel &channel, Time time) {
    for (auto entry = waiting.lower_bound({channel, nullptr});
         entry != waiting.end() && entry->first == channel; entry = waiting.erase(entry)) {
      entry->second->isWaiting = false;
      schedule(*entry->second, time);
    }
  }

  Playback playback;
  Progress progress;
  std::deque<Thread> threads;
  std::priority_queue<Turn> queue;
  std::set<std::pair<MessageMatcher::Channel, Thread *>> waiting;
  std::uint64_t tickets = 0;
  ReplayFacts facts;
};

} // namespace

ReplayFacts replay(Catalogue &catalogue, Sink &sink, Time until) {
  return Replay(catalogue, sink).run(until);
}

} // namespace tickwood::trace
