#include "common/analysis/efficiency.h"
#include "common/analysis/findings.h"
#include "common/analysis/stages.h"
#include "tools/report/formats.h"
#include "tools/report/json_causes.h"
#include "tools/report/json_writer.h"
#include "tools/report/listed_counters.h"

#include <array>

namespace tickwood {
namespace {

/// In the order of Timing.
constexpr std::array<std::string_view, 3> timingNames{"adaptive", "exact", "off"};

class JsonReport {
public:
  JsonReport(const Profile &profile, const View &view, std::ostream &out)
      : profile(profile), totals(profile.totals), view(view), json(out) {}

  void write() {
    json.startObject();
    writeRun();
    writeEfficiency(efficiencyOf(totals));
    writeFindings();
    writeFunctions();
    writeTree(totals.tree, totals.pathSpreads);
    writeStages();
    writeObjects(objectTotals(profile));
    json.startArray("processes");
    for (const ProcessDetail &process : profile.processes)
      writeProcess(process);
    json.endArray();
    json.endObject();
  }

private:
  void writeRun() {
    const RunInfo &run = profile.run;
    json.field("ranks", totals.ranks);
    json.field("job_size", run.jobSize);
    json.field("threads", totals.threads);
    json.field("command", run.command);
    json.field("host", run.host);
    json.field("start_time", run.startTime);
    json.field("timing", timingNames.at(static_cast<std::size_t>(run.timing)));
    json.field("clock", run.clock);
    json.field("clock_resolution", run.clockResolution);
    writeSpread("wall_time", totals.wallTime);
    writeSpread("peak_memory", totals.peakMemory);
    json.startArray("unmatched_rules");
    for (const std::string &rule : run.unmatchedRules)
      json.element(rule);
    json.endArray();
  }

  void writeFindings() {
    const std::vector<FunctionStatistics> functions =
        functionStatistics(totals.tree, pathTimes(totals.tree));
    json.field("overhead", measuringCost(profile, functions));
    json.startArray("findings");
    if (!view.cutsTree())
      for (const std::string &sentence : sentencesOf(
               profile, findWhatMatters(profile, functions, findImbalance(profile, functions),
                                        view.scope.empty())))
        json.element(sentence);
    json.endArray();
  }

  /// Narrowing and pruning take away the rows of waiting that it rests on.
  void writeEfficiency(const std::optional<Efficiency> &efficiency) {
    if (!efficiency || !view.scope.empty() || view.cutsTree())
      return;
    json.startObject("efficiency");
    json.field("parallel", efficiency->parallel());
    json.field("load_balance", efficiency->balance());
    json.field("communication", efficiency->communication);
    if (efficiency->hasThreads) {
      json.field("threads_in_use", efficiency->serial);
      json.field("thread_balance", efficiency->threadBalance);
      json.field("scheduling", efficiency->scheduling);
    }
    json.endObject();
  }

  void writeSpread(std::string_view name, const RankSpread &spread) {
    json.startObject(name);
    json.field("min", spread.min);
    json.field("mean", perRank(spread.sum, totals));
    json.field("max", spread.max);
    json.field("min_rank", spread.minRank);
    json.field("max_rank", spread.maxRank);
    json.endObject();
  }

  /// What functions and paths have in common.
  void writeFigures(const FunctionStatistics &figures) {
    json.field("name", profile.functions[figures.function].name);
    json.field("id", figures.function);
    json.field("calls", figures.calls);
    json.field("total", figures.total.seconds);
    json.field("self", figures.self.seconds);
    json.field("min", figures.timed.min);
    json.field("max", figures.timed.max);
    json.field("mean", figures.timed.mean);
    json.field("stddev", figures.timed.stddev());
    json.field("timed_calls", figures.timed.count);
    json.field("estimated", figures.total.estimated && profile.run.timing != Timing::Off);
    json.field("error", figures.total.error());
    writeCounters(figures.counters);
  }

  void writeCounters(const Counters &counters) {
    for (const auto &[counter, key, unit, combine] : listedCounters)
      if (unit == Unit::Seconds && counters[counter] > 0)
        json.field(key, counters[counter]);
      else if (isAlwaysListed(counter) || counters[counter] > 0)
        json.count(key, counters[counter]);
  }

  void writeStages() {
    json.startArray("stages");
    for (StageStatistics &stage : stageStatistics(StageTable(profile.functions), totals.tree)) {
      json.startObject();
      json.field("name", stage.name);
      json.field("calls", stage.calls);
      json.field("total", stage.total.seconds);
      writeCounters(stage.counters);
      writeEfficiency(efficiencyOf(totals, stage.name));
      sortFunctions(stage.functions, profile.functions, view.sort.value_or(SortKey::Self));
      json.startArray("functions");
      for (const FunctionStatistics &statistics : stage.functions) {
        json.startObject();
        writeFigures(statistics);
        json.endObject();
      }
      json.endArray();
      json.endObject();
    }
    json.endArray();
  }

  void writeObjects(std::span<const ObjectCounts> objects) {
    json.startArray("objects");
    for (const ObjectCounts &counts : objects) {
      json.startObject();
      json.field("name", counts.type);
      if (!counts.stage.empty())
        json.field("stage", counts.stage);
      json.field("created", counts.created);
      json.field("destroyed", counts.destroyed);
      json.field("bytes", counts.createdBytes);
      json.field("peak_live", counts.peakLive);
      json.endObject();
    }
    json.endArray();
  }

  void writeFunctions() {
    const std::vector<std::vector<Cause>> spots = spotsByFunction(profile);
    json.startArray("functions");
    for (const FunctionStatistics &statistics : sortedFunctions(profile, totals.tree, view)) {
      const Function &function = profile.functions[statistics.function];
      json.startObject();
      writeFigures(statistics);
      json.field("self_error", statistics.self.error());
      writeSpread("rank_total", totals.functionSpreads[statistics.function].total);
      writeSpread("rank_self", totals.functionSpreads[statistics.function].self);
      json.field("class", classOf(function));
      json.field("kind", functionKindNames.at(static_cast<std::size_t>(function.kind)));
      json.field("partial", function.isPartial());
      json.field("signature", function.signature);
      json.field("symbol", function.symbol);
      json.field("file", function.file);
      json.field("line", function.line);
      json.field("wall", wallCost(statistics, profile));
      for (const Counter counter : {Counter::OffCpu, Counter::Wait, Counter::CausedWait})
        if (statistics.counters[counter] == 0) // Otherwise it is among the counters.
          json.field(allCounters[static_cast<std::size_t>(counter)].key, 0.0);
      writeCauses(json, spots[statistics.function]);
      json.endObject();
    }
    json.endArray();
  }

  void writeTree(const CallTree &tree, std::span<const RankSpread> spreads) {
    const std::vector<PathTimes> times = pathTimes(tree);
    const std::vector<Counters> counters = pathCounters(tree);
    const auto enter = [&](PathIndex path) {
      const Metrics &metrics = tree[path].metrics;
      json.startObject();
      writeFigures(pathStatistics(tree[path], times[path], counters[path]));
      if (metrics.openFrames > 0)
        json.field("open_frames", metrics.openFrames);
      if (!spreads.empty())
        writeSpread("rank_total", spreads[path]);
      json.startArray("children");
    };
    const auto leave = [&](PathIndex /*path*/) {
      json.endArray();
      json.endObject();
    };
    json.startArray("tree");
    sortedCallees(profile, tree, view).walk(enter, leave);
    json.endArray();
  }

  void writeProcess(const ProcessDetail &process) {
    json.startObject();
    json.field("rank", process.rank);
    json.field("pid", process.pid);
    json.field("host", process.host);
    json.field("wall_time", process.wallTime);
    json.field("ending", process.ending);
    json.count("peak_memory", process.peakMemory);
    writeObjects(process.objects);
    json.startArray("sends");
    for (const PeerTraffic &peer : process.sends) {
      json.startObject();
      json.field("rank", peer.rank);
      json.field("messages", peer.messages);
      json.field("bytes", peer.bytes);
      json.endObject();
    }
    json.endArray();
    json.startArray("threads");
    for (const ThreadDetail &thread : process.threads) {
      json.startObject();
      json.field("number", thread.number);
      json.field("thread_count", thread.threadCount);
      writeTree(thread.tree, {});
      json.endObject();
    }
    json.endArray();
    json.endObject();
  }

  const Profile &profile;
  const Totals &totals;
  const View &view;
  JsonWriter json;
};

} // namespace

void writeJson(const Profile &profile, const View &view, std::ostream &out) {
  JsonReport(profile, view, out).write();
  out << '\n';
}

} // namespace tickwood
