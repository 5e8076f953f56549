#pragma once

#include "tools/trace/timeline.h"

#include <otf2/otf2.h>

#include <set>

namespace tickwood::trace {

/// Throws Error unless the OTF2 library succeeded.
void check(OTF2_ErrorCode result);

/// Numbers things in the order of their first use.
template <typename Key> struct Numbering {
  std::uint32_t operator()(const Key &key) {
    const auto [entry, isNew] = numbers.try_emplace(key, keys.size());
    if (isNew)
      keys.push_back(key);
    return entry->second;
  }

  std::map<Key, std::uint32_t> numbers;
  std::vector<Key> keys;
};

/// What the events of an OTF2 archive refer to. Regions, meters and communicators keep the numbers
/// that they have in the catalogue.
struct Otf2Definitions {
  struct Location {
    const RecordedProcess *process; ///< Null for a rank that left no trace.
    std::uint32_t rank;
    std::string name;
    OTF2_LocationType type = OTF2_LOCATION_TYPE_CPU_THREAD;
    std::uint64_t events = 0;
  };

  /// Rank N's first thread is location N, through which communicators name it.
  std::vector<Location> locations;
  Numbering<std::string> strings;
  Numbering<std::pair<std::string, OTF2_Type>> attributes;
  std::set<OTF2_CommRef> communicatorsWithEvents; ///< Of their creation or freeing.
  Time first = ~Time{0};
  Time last = 0;

  void write(OTF2_GlobalDefWriter *writer, const Catalogue &catalogue);
};

/// Whether OTF2 can describe it. Otherwise it is given all the ranks of the job.
bool hasKnownMembers(const Communicator &communicator, std::uint32_t ranks);

} // namespace tickwood::trace
