#pragma once

#include "runtime/os/redirection.h"
#include "runtime/state/observer.h"

#include <string_view>

// What is saved and said at each way that a process can end.

namespace tickwood::runtime {

/// At a normal exit: saves the profile and prints the summary.
void finishRun();

/// Saves the profile and says where. The process may yet go on, and save again.
/// Needs a RuntimeScope.
void saveAbnormalEnding(std::string_view ending);

/// Inside MPI_Finalize: merges the ranks' profiles and writes the job's file. Collective.
void finishJob(const TickwoodTransport &transport);

/// It takes the snapshots.
Observer &snapshots();
void addEndingRedirections(Redirections &redirections);

} // namespace tickwood::runtime
