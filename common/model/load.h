#pragma once

#include "common/model/profile.h"

// How well the ranks and threads of a run were used, and who kept the others idle.

namespace tickwood {

/// An MPI call between MPI_Init and MPI_Finalize.
bool isCommunication(const Function &function);

/// A row whose time is spent on others, and so is never to blame.
inline bool isWaitingRow(const Function &function) {
  return function.kind == FunctionKind::Mpi || function.kind == FunctionKind::Wait;
}

/// The part of Counter::CausedWait in which other ranks stood idle.
double causedInRanks(const Counters &counters);

/// Completes the counters of waiting, for a process whose trees are just as they were recorded:
/// serial code idles the rest of the team, and a rank that waits idles all of its threads.
void countThreadWaits(ProcessDetail &process, const FunctionTable &functions);

/// Sets the loads and culprits of `totals`, which are those of the one rank that `process` leads.
void measureLoads(Totals &totals, const ProcessDetail &process, const FunctionTable &functions);

/// Before the rest of `other` is added.
void mergeLoads(Totals &into, const Totals &other);

} // namespace tickwood
