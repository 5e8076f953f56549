#pragma once

#include "tools/trace/event_stream.h"
#include "tools/trace/message_matcher.h"
#include "tools/trace/state_lanes.h"
#include "tools/trace/wildcard_receives.h"

#include <set>

namespace tickwood::trace {

/// What the threads of one replay share. The first regions are the recording's functions.
struct Playback {
  Playback(Catalogue &catalogue, Sink &sink);

  RegionIndex regionNamed(const std::string &name, const std::string &eventClass,
                          FunctionKind kind = FunctionKind::Region, const std::string &colour = {});
  std::uint32_t meterNamed(const std::string &name);

  Catalogue &catalogue;
  Sink &sink;
  MessageMatcher matcher;
  WildcardReceives wildcards;
  std::set<FunctionIndex> countedOnly;

  static constexpr RegionIndex noRegion = ~RegionIndex{0};
  /// For each function, the stage that it opens.
  std::vector<RegionIndex> stages;

private:
  std::map<std::pair<std::string, std::string>, RegionIndex> regionsByName;
  std::map<std::string, std::uint32_t> metersByName;
};

/// Turns the events of one thread into slices and points.
class ThreadPlayer {
public:
  ThreadPlayer(Playback &playback, LaneIndex lane, EventStream stream);

  /// Plays the event at which the stream stands, and moves on.
  void play();
  /// Ends all that is open.
  void finish(Time time);

  /// Of the send or receive at which the stream stands.
  [[nodiscard]] MessageMatcher::Channel channel() const;

  EventStream stream;

private:
  struct OpenCall {
    RegionIndex slice;
    RegionIndex stage;
  };

  void enter();
  void leave(Time time);
  void closeCallsAndScopes(Time time);
  void playOther(const Event &event, Moment at);
  void playMessage(const Event &event, Moment at);
  void playPost(const Event &event, Moment at);
  void playMpi(const Event &event, Moment at);
  void playObject(const Event &event, Moment at);
  void playUser(const Event &event, Moment at);

  [[nodiscard]] const RecordedFunction &functionOf(std::uint64_t key) const;
  [[nodiscard]] const std::vector<std::string> &labelOf(std::uint64_t label) const;
  [[nodiscard]] std::uint32_t communicatorOf(std::uint64_t number) const;

  Playback &playback;
  Sink &sink;
  const RecordedProcess &process;
  LaneIndex lane;
  StateLanes states;
  std::vector<OpenCall> calls;
  /// Messages are recorded even then, since a missing one would mismatch all after it.
  bool isPaused = false;
};

} // namespace tickwood::trace
