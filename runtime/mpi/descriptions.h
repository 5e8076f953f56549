#pragma once

#include "runtime/mpi/communicators.h"
#include "runtime/mpi/transfer.h"

#include <tuple>

// Each description takes the arguments of a family of MPI calls and returns their Transfer. It runs
// only after MPI has accepted them, and reads none that the standard lets this rank leave invalid.

namespace tickwood::mpi {

using Buffer = const void *;
using Kind = Transfer::Kind;

/// An empty buffer may have a null type.
inline std::uint64_t bytesOf(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count != 0)
    PMPI_Type_size_x(type, &size);
  return count * size;
}

// Collectives take one count for all blocks, or an array of them; and likewise types.

inline MPI_Count countAt(MPI_Count count, int) { return count; }
inline MPI_Count countAt(const auto *counts, int block) { return counts[block]; }

inline std::uint64_t bytesOfBlocks(int blocks, auto counts, MPI_Datatype type) {
  MPI_Count count = 0;
  for (int block = 0; block < blocks; ++block)
    count += countAt(counts, block);
  return bytesOf(count, type);
}

inline MPI_Datatype typeAt(MPI_Datatype type, int) { return type; }
inline MPI_Datatype typeAt(const MPI_Datatype *types, int block) { return types[block]; }

inline std::uint64_t bytesOfBlocks(int blocks, auto counts, const MPI_Datatype *types) {
  std::uint64_t bytes = 0;
  for (int block = 0; block < blocks; ++block)
    bytes += bytesOf(counts[block], types[block]);
  return bytes;
}

// Point-to-point

inline constexpr auto send = [](Buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
                                MPI_Comm communicator, auto...) -> Transfer {
  if (peer == MPI_PROC_NULL)
    return {};
  const int worldPeer = worldRankOf(communicator, peer);
  return {Kind::Send, bytesOf(count, type), communicator, peer, tag, worldPeer};
};

/// The communicator comes last but one, after the receiving half.
inline constexpr auto sendInExchange = [](Buffer buffer, MPI_Count count, MPI_Datatype type,
                                          int peer, int tag, auto... rest) {
  return send(buffer, count, type, peer, tag, std::get<sizeof...(rest) - 2>(std::tuple(rest...)));
};

/// Its size, and what a wildcard stands for, come from the status.
inline constexpr auto receive = [](Buffer, MPI_Count, MPI_Datatype, int peer, int tag,
                                   MPI_Comm communicator, auto...) -> Transfer {
  return {peer == MPI_PROC_NULL ? Kind::None : Kind::Receive, 0, communicator, peer, tag};
};

/// For MPI_Isendrecv, whose status MPICH leaves empty.
inline constexpr auto receiveAsPosted = [](Buffer buffer, MPI_Count count, MPI_Datatype type,
                                           auto... rest) {
  Transfer transfer = receive(buffer, count, type, rest...);
  if (transfer.kind != Kind::None)
    transfer.bytes = bytesOf(count, type);
  return transfer;
};

template <auto describe>
inline constexpr auto secondHalf =
    [](Buffer, MPI_Count, MPI_Datatype, int, int, auto... rest) { return describe(rest...); };

template <auto describe>
inline constexpr auto replacingHalf =
    [](Buffer buffer, MPI_Count count, MPI_Datatype type, int, int, auto... rest) {
      return describe(buffer, count, type, rest...);
    };

template <auto describe>
inline constexpr auto partitioned =
    [](Buffer buffer, int partitions, MPI_Count count, auto... rest) {
      return describe(buffer, partitions * count, rest...);
    };

// Collectives

/// `countReceived` runs only for the timeline, or where nothing else gives the call a size.
inline Transfer collective(MPI_Comm communicator, const Shape &shape, int root, std::uint64_t bytes,
                           const auto &countReceived) {
  const bool hasOthers = shape.size > 1 || shape.isInter;
  return {.kind = hasOthers ? Kind::Reduction : Kind::OtherCollective,
          .bytes = bytes,
          .communicator = communicator,
          .peer = root,
          .receivedBytes = isTraced() || bytes == 0 ? countReceived() : 0};
}

inline bool isRoot(const Shape &shape, int root) {
  return root == (shape.isInter ? MPI_ROOT : shape.rank);
}

/// Whether a rank has a block to give to the root or get from it. On an inter-communicator, the
/// root's side has none.
inline bool hasBlock(int root) { return root != MPI_ROOT && root != MPI_PROC_NULL; }

/// Whether a rank gets the result. Where there is no root, all do.
inline bool collects(const Shape &shape, int root) {
  return root == MPI_UNDEFINED || isRoot(shape, root);
}

inline constexpr auto barrier = [](MPI_Comm communicator, auto...) {
  return Transfer{Kind::OtherCollective, 0, communicator};
};

inline constexpr auto broadcast = [](Buffer, MPI_Count count, MPI_Datatype type, int root,
                                     MPI_Comm communicator, auto...) {
  const Shape shape = shapeOf(communicator);
  const bool sends = isRoot(shape, root);
  return collective(communicator, shape, root, sends ? bytesOf(count, type) : 0,
                    [&] { return !sends && hasBlock(root) ? bytesOf(count, type) : 0; });
};

inline constexpr auto reduce = [](Buffer, Buffer, MPI_Count count, MPI_Datatype type, MPI_Op,
                                  int root, MPI_Comm communicator, auto...) {
  const Shape shape = shapeOf(communicator);
  return collective(communicator, shape, root, hasBlock(root) ? bytesOf(count, type) : 0,
                    [&] { return collects(shape, root) ? bytesOf(count, type) : 0; });
};

inline constexpr auto reduceForAll = [](Buffer from, Buffer to, MPI_Count count, MPI_Datatype type,
                                        MPI_Op operation, MPI_Comm communicator, auto...) {
  return reduce(from, to, count, type, operation, MPI_UNDEFINED, communicator);
};

/// The first rank gets nothing.
inline constexpr auto scanBefore = [](auto... arguments) {
  Transfer transfer = reduceForAll(arguments...);
  if (isTraced() && shapeOf(transfer.communicator).rank == 0)
    transfer.receivedBytes = 0;
  return transfer;
};

inline constexpr auto reduceScatter = [](Buffer, Buffer, auto counts, MPI_Datatype type, MPI_Op,
                                         MPI_Comm communicator, auto...) {
  const Shape shape = shapeOf(communicator);
  return collective(communicator, shape, MPI_UNDEFINED, bytesOfBlocks(shape.size, counts, type),
                    [&] { return bytesOf(countAt(counts, shape.rank), type); });
};

inline constexpr auto gather = [](Buffer from, MPI_Count count, MPI_Datatype type, Buffer,
                                  auto receivedCounts, MPI_Datatype receivedType, int root,
                                  MPI_Comm communicator, auto...) {
  const Shape shape = shapeOf(communicator);
  std::uint64_t bytes = 0;
  if (hasBlock(root))
    bytes = from == MPI_IN_PLACE ? bytesOf(countAt(receivedCounts, shape.rank), receivedType)
                                 : bytesOf(count, type);
  return collective(communicator, shape, root, bytes, [&] {
    return collects(shape, root) ? bytesOfBlocks(shape.peers, receivedCounts, receivedType) : 0;
  });
};

inline constexpr auto gatherForAll = [](Buffer from, MPI_Count count, MPI_Datatype type, Buffer to,
                                        auto receivedCounts, MPI_Datatype receivedType,
                                        MPI_Comm communicator, auto...) {
  return gather(from, count, type, to, receivedCounts, receivedType, MPI_UNDEFINED, communicator);
};

template <auto describe>
inline constexpr auto withoutOffsets =
    [](Buffer from, MPI_Count count, MPI_Datatype type, Buffer to, auto receivedCounts,
       const auto *,
       auto... rest) { return describe(from, count, type, to, receivedCounts, rest...); };

inline constexpr auto gatherVarying = withoutOffsets<gather>;
inline constexpr auto gatherVaryingForAll = withoutOffsets<gatherForAll>;

inline constexpr auto scatter = [](Buffer, auto counts, MPI_Datatype type, Buffer to,
                                   MPI_Count receivedCount, MPI_Datatype receivedType, int root,
                                   MPI_Comm communicator, auto...) {
  const Shape shape = shapeOf(communicator);
  const auto countReceived = [&]() -> std::uint64_t {
    if (!hasBlock(root))
      return 0;
    return to == MPI_IN_PLACE ? bytesOf(countAt(counts, shape.rank), type)
                              : bytesOf(receivedCount, receivedType);
  };
  return collective(communicator, shape, root,
                    isRoot(shape, root) ? bytesOfBlocks(shape.peers, counts, type) : 0,
                    countReceived);
};

inline constexpr auto scatterVarying = [](Buffer from, auto counts, const auto *, auto... rest) {
  return scatter(from, counts, rest...);
};

inline constexpr auto allToAll = [](Buffer from, auto counts, auto types, Buffer,
                                    auto receivedCounts, auto receivedTypes, MPI_Comm communicator,
                                    auto...) {
  const Shape shape = shapeOf(communicator);
  const auto countReceived = [&] {
    return bytesOfBlocks(shape.peers, receivedCounts, receivedTypes);
  };
  return collective(communicator, shape, MPI_UNDEFINED,
                    from == MPI_IN_PLACE ? countReceived()
                                         : bytesOfBlocks(shape.peers, counts, types),
                    countReceived);
};

inline constexpr auto neighbourGather = [](Buffer, MPI_Count count, MPI_Datatype type, Buffer, auto,
                                           MPI_Datatype, MPI_Comm communicator, auto...) {
  return Transfer{Kind::OtherCollective, bytesOf(count, type), communicator};
};

inline constexpr auto neighbourGatherVarying = withoutOffsets<neighbourGather>;

inline constexpr auto neighbourAllToAll = [](Buffer, auto counts, auto types, Buffer, auto, auto,
                                             MPI_Comm communicator, auto...) {
  std::uint64_t bytes = 0;
  for (int block = destinationCount(communicator); block-- > 0;)
    if (hasDestination(communicator, block))
      bytes += bytesOf(countAt(counts, block), typeAt(types, block));
  return Transfer{Kind::OtherCollective, bytes, communicator};
};

template <auto describe>
inline constexpr auto withoutEitherOffsets =
    [](Buffer from, auto counts, const auto *, auto types, Buffer to, auto receivedCounts,
       const auto *,
       auto... rest) { return describe(from, counts, types, to, receivedCounts, rest...); };

inline constexpr auto allToAllVarying = withoutEitherOffsets<allToAll>;
inline constexpr auto neighbourAllToAllVarying = withoutEitherOffsets<neighbourAllToAll>;

// One-sided

inline Transfer oneSided(int target, MPI_Count count, MPI_Datatype type) {
  if (target == MPI_PROC_NULL)
    return {};
  return {.kind = Kind::OneSided, .bytes = bytesOf(count, type), .peer = target};
}

inline constexpr auto access = [](Buffer, MPI_Count, MPI_Datatype, int target, MPI_Aint,
                                  MPI_Count count, MPI_Datatype type,
                                  auto...) { return oneSided(target, count, type); };

inline constexpr auto fetchAndAccumulate = [](Buffer, MPI_Count, MPI_Datatype, auto... rest) {
  return access(rest...);
};

inline constexpr auto fetchAndOperate = [](Buffer, Buffer, MPI_Datatype type, int target, auto...) {
  return oneSided(target, 1, type);
};

inline constexpr auto compareAndSwap = [](Buffer, auto... rest) {
  return fetchAndOperate(rest...);
};

// Files

inline constexpr auto fileData = [](MPI_File, Buffer, MPI_Count count, MPI_Datatype type, auto...) {
  return Transfer{count == 0 ? Kind::None : Kind::File, bytesOf(count, type)};
};

inline constexpr auto fileDataAt = [](MPI_File file, MPI_Offset, auto... rest) {
  return fileData(file, rest...);
};

} // namespace tickwood::mpi
