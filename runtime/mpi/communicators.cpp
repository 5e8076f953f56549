#include "runtime/mpi/communicators.h"

#include "runtime/mpi/handle_table.h"
#include "runtime/mpi/world_ranks.h"

namespace tickwood::mpi {
namespace {

/// In one allocation with `worldRanks`.
struct Facts {
  Shape shape;
  /// For each peer, plus one, so that zeroed memory says "not translated yet".
  std::atomic<int> *worldRanks;
};

constinit HandleTable<MPI_Comm, std::atomic<Facts *>> known;
constinit Facts beingFreed{};

Shape askShape(MPI_Comm communicator) {
  Shape shape{};
  int isInter = 0;
  PMPI_Comm_rank(communicator, &shape.rank);
  PMPI_Comm_size(communicator, &shape.size);
  PMPI_Comm_test_inter(communicator, &isInter);
  shape.isInter = isInter != 0;
  shape.peers = shape.size;
  if (shape.isInter)
    PMPI_Comm_remote_size(communicator, &shape.peers);
  return shape;
}

[[gnu::noinline]] int translate(MPI_Comm communicator, int peer) {
  return askWorldRank(communicator, peer);
}

[[gnu::noinline]] void learn(MPI_Comm communicator, std::atomic<Facts *> &shared) {
  const Shape shape = askShape(communicator);
  auto *fresh = static_cast<Facts *>(std::calloc(1, sizeof(Facts) + (shape.peers * sizeof(int))));
  if (fresh == nullptr)
    return;
  *fresh = {.shape = shape, .worldRanks = reinterpret_cast<std::atomic<int> *>(fresh + 1)};
  if (Facts *none = nullptr; !shared.compare_exchange_strong(none, fresh))
    std::free(fresh);
}

/// Null if they cannot be kept.
const Facts *factsOf(MPI_Comm communicator) {
  std::atomic<Facts *> *shared = known.findOrAdd(communicator);
  if (shared == nullptr)
    return nullptr;
  if (*shared == nullptr)
    learn(communicator, *shared);
  const Facts *facts = *shared;
  return facts != &beingFreed ? facts : nullptr;
}

int topologyOf(MPI_Comm communicator) {
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(communicator, &topology);
  return topology;
}

} // namespace

Shape shapeOf(MPI_Comm communicator) {
  const Facts *facts = factsOf(communicator);
  return facts != nullptr ? facts->shape : askShape(communicator);
}

int worldRankOf(MPI_Comm communicator, int peer) {
  if (communicator == MPI_COMM_WORLD)
    return peer;
  const Facts *facts = factsOf(communicator);
  if (facts == nullptr)
    return translate(communicator, peer);
  std::atomic<int> &rank = facts->worldRanks[peer];
  if (rank == 0)
    rank = translate(communicator, peer) + 1;
  return rank - 1;
}

void beginFreeing(MPI_Comm communicator) {
  if (std::atomic<Facts *> *shared = known.findOrAdd(communicator))
    if (Facts *facts = shared->exchange(&beingFreed); facts != &beingFreed)
      std::free(facts);
}

void endFreeing(MPI_Comm communicator) {
  if (std::atomic<Facts *> *shared = known.find(communicator)) {
    Facts *expected = &beingFreed;
    shared->compare_exchange_strong(expected, nullptr);
  }
}

int destinationCount(MPI_Comm communicator) {
  int count = 0;
  int sources = 0;
  int isWeighted = 0;
  switch (topologyOf(communicator)) {
  case MPI_CART:
    PMPI_Cartdim_get(communicator, &count);
    return 2 * count;
  case MPI_GRAPH:
    PMPI_Graph_neighbors_count(communicator, shapeOf(communicator).rank, &count);
    return count;
  case MPI_DIST_GRAPH:
    PMPI_Dist_graph_neighbors_count(communicator, &sources, &count, &isWeighted);
    return count;
  default:
    return 0;
  }
}

bool hasDestination(MPI_Comm communicator, int block) {
  if (topologyOf(communicator) != MPI_CART)
    return true;
  int below = 0;
  int above = 0;
  PMPI_Cart_shift(communicator, block / 2, 1, &below, &above);
  return (block % 2 == 0 ? below : above) != MPI_PROC_NULL;
}

} // namespace tickwood::mpi
