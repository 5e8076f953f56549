#pragma once

#include "tools/trace/timeline.h"

#include <otf2/otf2.h>

// What OTF2 calls the program's regions and MPI's calls.

namespace tickwood::trace {

struct Operation {
  OTF2_CollectiveOp code;
  OTF2_RegionRole role;

  [[nodiscard]] bool hasRoot() const {
    return role == OTF2_REGION_ROLE_COLL_ONE2ALL || role == OTF2_REGION_ROLE_COLL_ALL2ONE;
  }
};

/// Empty for the calls that only start an operation, and for those that OTF2 has no name for.
std::optional<Operation> blockingCollectiveOf(std::string_view call);

std::pair<OTF2_RegionRole, OTF2_Paradigm> roleOf(const Region &region);

} // namespace tickwood::trace
