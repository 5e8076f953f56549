#pragma once

#include "runtime/state/job_link.h"

namespace tickwood::mpe {

/// Joins the ranks of MPI_COMM_WORLD while it lives, or this process alone without MPI. Collective.
class Transport : public TickwoodTransport {
public:
  Transport();
  Transport(const Transport &) = delete;
  Transport &operator=(const Transport &) = delete;
  ~Transport();
};

} // namespace tickwood::mpe
