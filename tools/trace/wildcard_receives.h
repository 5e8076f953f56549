#pragma once

#include "tools/trace/recording.h"

#include <optional>

namespace tickwood::trace {

/// Looks ahead for the message that each receive with a wildcard got. MPI gives messages to
/// receives in the order of their posting, but the program may complete them in any order.
class WildcardReceives {
public:
  struct Source {
    std::uint32_t sender;
    std::uint32_t tag;
  };

  /// Whether the event posts one. Its peer and tag are stored plus one, and are 0 for a wildcard.
  static bool isPostedBy(const Event &event) {
    return event.kind == EventKind::Post && (event.fields[1] == 0 || event.fields[2] == 0);
  }

  /// Nothing if it never completed. The first call for a process reads all of its events.
  std::optional<Source> sourceOf(const RecordedProcess &process, std::uint64_t request);

private:
  struct Receive {
    std::uint64_t request;
    std::optional<Source> source;
  };
  /// In order of request.
  using Receives = std::vector<Receive>;

  static Receives read(const RecordedProcess &process);
  static Receive *find(Receives &receives, std::uint64_t request);

  std::map<const RecordedProcess *, Receives> byProcess;
};

} // namespace tickwood::trace
