#include "runtime/output/on_request.h"

#include "common/analysis/queries.h"
#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "runtime/output/collection.h"
#include "runtime/output/summary_output.h"
#include "runtime/output/symbols.h"
#include "runtime/state/process.h"

namespace tickwood::runtime::api {
namespace {

Profile profileSoFar() {
  startProcess();
  const std::lock_guard lock(process().outputMutex);
  Profile profile = collectProfile();
  resolveMostSamples(profile);
  computeTotals(profile);
  return profile;
}

} // namespace

tickwood_event query(std::string_view name) {
  const RuntimeScope scope;
  const Profile profile = profileSoFar();
  const CallTree &tree = profile.totals.tree;
  tickwood_event event{};
  for (const FunctionStatistics &found : functionStatistics(tree, pathTimes(tree))) {
    if (!isNamed(profile.functions[found.function], name))
      continue;
    event.calls += found.calls;
    event.seconds += found.total.seconds;
    event.self_seconds += found.self.seconds;
    event.flops += found.counters[Counter::Flops];
    event.messages += static_cast<std::uint64_t>(found.counters[Counter::Sends]);
    event.bytes += static_cast<std::uint64_t>(found.counters[Counter::SentBytes]);
    event.reductions += static_cast<std::uint64_t>(found.counters[Counter::Reductions]);
  }
  return event;
}

void writeReport(std::string_view path) {
  const RuntimeScope scope;
  Profile profile = profileSoFar();
  if (path.empty())
    printSummary(summaryOf(profile, ""));
  else
    process().store.saveAs(std::string(path), encodeProfile(profile));
  discardWriteSignals();
}

} // namespace tickwood::runtime::api
