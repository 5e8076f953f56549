#pragma once

#include <mpi.h>

// Facts about communicators that MPI has already accepted. Any thread may ask.

namespace tickwood::mpi {

struct Shape {
  int rank;
  int size;
  int peers; ///< The size of the remote group, if there is one.
  bool isInter;
};

Shape shapeOf(MPI_Comm communicator);

/// The peer's rank in MPI_COMM_WORLD; negative if it has none.
int worldRankOf(MPI_Comm communicator, int peer);

// Around the freeing of a communicator, since its handle will return. Nothing about it is kept in
// between, when the program's callbacks may still use it.
void beginFreeing(MPI_Comm communicator);
void endFreeing(MPI_Comm communicator);

/// The blocks that this rank passes to a neighbourhood collective.
int destinationCount(MPI_Comm communicator);

/// False beyond the edge of a grid.
bool hasDestination(MPI_Comm communicator, int block);

} // namespace tickwood::mpi
