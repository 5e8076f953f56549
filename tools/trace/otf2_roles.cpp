#include "tools/trace/otf2_roles.h"

#include <cctype>

namespace tickwood::trace {
namespace {

std::string_view withoutSuffix(std::string_view name, std::string_view suffix) {
  return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
}

/// MPI_Bcast for MPI_Ibcast, MPI_Bcast_init and their large-count forms.
std::string blockingFormOf(std::string_view call) {
  constexpr std::string_view nonBlocking = "MPI_I";
  constexpr std::size_t mark = nonBlocking.size() - 1;
  std::string name(withoutSuffix(withoutSuffix(call, "_c"), "_init"));
  if (name.starts_with(nonBlocking)) {
    name.erase(mark, 1);
    name[mark] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[mark])));
  }
  return name;
}

OTF2_RegionRole roleOfMpiCall(std::string_view call) {
  // By the start of the blocking form's name, of which the first match counts.
  constexpr auto families =
      std::to_array<std::pair<OTF2_RegionRole, std::array<std::string_view, 12>>>({
          {OTF2_REGION_ROLE_POINT2POINT,
           {"MPI_Send", "MPI_Bsend", "MPI_Rsend", "MPI_Ssend", "MPI_Psend", "MPI_Pready",
            "MPI_Recv", "MPI_Mrecv", "MPI_Precv", "MPI_Parrived", "MPI_Probe", "MPI_Mprobe"}},
          {OTF2_REGION_ROLE_COLL_OTHER, {"MPI_Neighbor_"}},
          {OTF2_REGION_ROLE_RMA,
           {"MPI_Put", "MPI_Rput", "MPI_Get", "MPI_Rget", "MPI_Accumulate", "MPI_Raccumulate",
            "MPI_Fetch_and_op", "MPI_Compare_and_swap"}},
          {OTF2_REGION_ROLE_FILE_IO,
           {"MPI_File_read", "MPI_File_iread", "MPI_File_write", "MPI_File_iwrite",
            "MPI_File_sync"}},
          {OTF2_REGION_ROLE_FILE_IO_METADATA, {"MPI_File_"}},
      });
  const std::string name = blockingFormOf(call);
  if (const std::optional<Operation> operation = blockingCollectiveOf(name))
    return operation->role;
  for (const auto &[role, starts] : families)
    for (const std::string_view start : starts)
      if (!start.empty() && name.starts_with(start))
        return role;
  return OTF2_REGION_ROLE_FUNCTION;
}

OTF2_RegionRole roleOfOpenMpWait(std::string_view name) {
  if (name == "[omp barrier]")
    return OTF2_REGION_ROLE_BARRIER;
  if (name == "[omp join]")
    return OTF2_REGION_ROLE_IMPLICIT_BARRIER;
  return name == "[omp taskwait]" ? OTF2_REGION_ROLE_TASK_WAIT : OTF2_REGION_ROLE_CRITICAL;
}

} // namespace

std::optional<Operation> blockingCollectiveOf(std::string_view call) {
  constexpr OTF2_RegionRole fromRoot = OTF2_REGION_ROLE_COLL_ONE2ALL;
  constexpr OTF2_RegionRole toRoot = OTF2_REGION_ROLE_COLL_ALL2ONE;
  constexpr OTF2_RegionRole amongAll = OTF2_REGION_ROLE_COLL_ALL2ALL;
  static const std::map<std::string_view, Operation> operations{
      {"MPI_Barrier", {OTF2_COLLECTIVE_OP_BARRIER, OTF2_REGION_ROLE_BARRIER}},
      {"MPI_Bcast", {OTF2_COLLECTIVE_OP_BCAST, fromRoot}},
      {"MPI_Scatter", {OTF2_COLLECTIVE_OP_SCATTER, fromRoot}},
      {"MPI_Scatterv", {OTF2_COLLECTIVE_OP_SCATTERV, fromRoot}},
      {"MPI_Gather", {OTF2_COLLECTIVE_OP_GATHER, toRoot}},
      {"MPI_Gatherv", {OTF2_COLLECTIVE_OP_GATHERV, toRoot}},
      {"MPI_Reduce", {OTF2_COLLECTIVE_OP_REDUCE, toRoot}},
      {"MPI_Allgather", {OTF2_COLLECTIVE_OP_ALLGATHER, amongAll}},
      {"MPI_Allgatherv", {OTF2_COLLECTIVE_OP_ALLGATHERV, amongAll}},
      {"MPI_Alltoall", {OTF2_COLLECTIVE_OP_ALLTOALL, amongAll}},
      {"MPI_Alltoallv", {OTF2_COLLECTIVE_OP_ALLTOALLV, amongAll}},
      {"MPI_Alltoallw", {OTF2_COLLECTIVE_OP_ALLTOALLW, amongAll}},
      {"MPI_Allreduce", {OTF2_COLLECTIVE_OP_ALLREDUCE, amongAll}},
      {"MPI_Reduce_scatter", {OTF2_COLLECTIVE_OP_REDUCE_SCATTER, amongAll}},
      {"MPI_Reduce_scatter_block", {OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK, amongAll}},
      {"MPI_Scan", {OTF2_COLLECTIVE_OP_SCAN, OTF2_REGION_ROLE_COLL_OTHER}},
      {"MPI_Exscan", {OTF2_COLLECTIVE_OP_EXSCAN, OTF2_REGION_ROLE_COLL_OTHER}}};
  const auto found = operations.find(withoutSuffix(call, "_c"));
  return found != operations.end() ? std::optional(found->second) : std::nullopt;
}

std::pair<OTF2_RegionRole, OTF2_Paradigm> roleOf(const Region &region) {
  switch (region.kind) {
  case FunctionKind::Function:
    return {OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_COMPILER};
  case FunctionKind::Mpi:
    return {roleOfMpiCall(region.name), OTF2_PARADIGM_MPI};
  case FunctionKind::OpenMp: // Only its name tells which construct it is.
    if (region.name.find("[for ") != std::string::npos)
      return {OTF2_REGION_ROLE_LOOP, OTF2_PARADIGM_OPENMP};
    return {region.name.find("[task ") != std::string::npos ? OTF2_REGION_ROLE_TASK
                                                            : OTF2_REGION_ROLE_PARALLEL,
            OTF2_PARADIGM_OPENMP};
  case FunctionKind::Wait:
    return {roleOfOpenMpWait(region.name), OTF2_PARADIGM_OPENMP};
  case FunctionKind::Placeholder:
    return {OTF2_REGION_ROLE_ARTIFICIAL, OTF2_PARADIGM_MEASUREMENT_SYSTEM};
  default:
    return {OTF2_REGION_ROLE_CODE, OTF2_PARADIGM_USER};
  }
}

} // namespace tickwood::trace
