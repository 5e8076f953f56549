#pragma once

#include "tools/trace/timeline.h"

#include <deque>

namespace tickwood::trace {

/// Pairs sends with receives as MPI does: on each channel, in the order of sending and of posting.
class MessageMatcher {
public:
  struct Channel {
    std::uint32_t communicator;
    std::uint32_t sender;
    std::uint32_t receiver;
    std::uint32_t tag;

    auto operator<=>(const Channel &) const = default;
  };

  struct Sent {
    Time time;
    std::uint64_t arrow;
  };

  /// Returns the message's arrow.
  std::uint64_t send(const Channel &channel, Time time);
  /// Requests are numbered in the order of their posting.
  void post(const Channel &channel, std::uint64_t request);
  void cancel(std::uint32_t receiver, std::uint64_t request);

  /// The send that a receive would get; null if it has not been seen. `request` may be 0.
  [[nodiscard]] const Sent *find(const Channel &channel, std::uint64_t request) const;
  /// Returns the message's arrow, or 0.
  std::uint64_t receive(const Channel &channel, std::uint64_t request);

  std::uint64_t sends = 0;
  std::uint64_t receives = 0;
  std::uint64_t matches = 0;

private:
  struct Queues {
    std::deque<Sent> sent;
    std::deque<std::uint64_t> posted;

    /// Receives that were posted earlier get the earlier messages, whenever they finish.
    [[nodiscard]] std::size_t placeOf(std::uint64_t request) const;
  };

  void dropIfIdle(std::map<Channel, Queues>::iterator queues);

  std::map<Channel, Queues> channels;
  std::map<std::pair<std::uint32_t, std::uint64_t>, Channel> postings;
};

} // namespace tickwood::trace
