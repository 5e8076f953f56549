#pragma once

#include "common/model/merge.h"
#include "test/unit/timed_metrics.h"

#include <functional>

namespace tickwood {

/// A function that `main` calls.
struct Call {
  std::string signature;
  double seconds = 0;
  std::uint64_t calls = 1;
};

/// A run of `./app` with a process for each of `ranks`. Its wall time is the longest one's.
inline Profile flatProfile(const std::vector<std::vector<Call>> &ranks) {
  Profile profile{.run{.command = "./app", .jobSize = static_cast<std::uint32_t>(ranks.size())}};
  const auto declare = [&](const std::string &signature) {
    Function function{.id = std::hash<std::string>{}(signature),
                      .name = signature.ends_with(')') ? signature.substr(0, signature.rfind('('))
                                                       : signature,
                      .signature = signature,
                      .hooked = true};
    if (signature.starts_with("MPI_"))
      function.kind = FunctionKind::Mpi;
    if (signature.ends_with(']'))
      function.kind = FunctionKind::OpenMp;
    return profile.functions.add(std::move(function));
  };
  for (std::uint32_t rank = 0; const std::vector<Call> &calls : ranks) {
    CallTree tree;
    const PathIndex main = tree.add(rootPath, declare("main"), timed(0));
    for (const Call &call : calls)
      tree.add(main, declare(call.signature), timed(call.seconds, call.calls));
    profile.processes.push_back(
        {.rank = rank++, .wallTime = tree.totals()[rootPath], .threads{{.tree = tree}}});
  }
  computeTotals(profile);
  return profile;
}

} // namespace tickwood
