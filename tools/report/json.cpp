#include "common/queries.h"
#include "tools/report/formats.h"
#include "tools/report/json_writer.h"

#include <algorithm>
#include <array>

namespace tickwood {
namespace {

/// In the order of Timing.
constexpr std::array<std::string_view, 3> timingNames{"adaptive", "exact", "off"};

class JsonReport {
public:
  JsonReport(const Profile &profile, std::ostream &out)
      : profile(profile), totals(profile.totals), json(out) {}

  void write() {
    json.startObject();
    writeRun();
    writeFunctions();
    writeTree(totals.tree, totals.pathSpreads);
    for (const std::string_view unrecorded : {"stages", "objects"}) {
      json.startArray(unrecorded);
      json.endArray();
    }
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
  }

  void writeFunctions() {
    std::vector<FunctionStatistics> functions =
        functionStatistics(totals.tree, pathTimes(totals.tree));
    std::ranges::sort(functions, isHotter);
    json.startArray("functions");
    for (const FunctionStatistics &statistics : functions) {
      const Function &function = profile.functions[statistics.function];
      json.startObject();
      writeFigures(statistics);
      json.field("self_error", statistics.self.error());
      writeSpread("rank_total", totals.functionSpreads[statistics.function].total);
      writeSpread("rank_self", totals.functionSpreads[statistics.function].self);
      for (const std::string_view unrecorded : {"flops", "messages", "bytes", "reductions"})
        json.field(unrecorded, 0);
      json.field("partial", function.isPartial());
      json.field("signature", function.signature);
      json.field("symbol", function.symbol);
      json.field("file", function.file);
      json.field("line", function.line);
      json.endObject();
    }
    json.endArray();
  }

  void writeTree(const CallTree &tree, std::span<const RankSpread> spreads) {
    const std::vector<PathTimes> times = pathTimes(tree);
    const auto enter = [&](PathIndex path) {
      const auto &[parent, function, metrics] = tree[path];
      json.startObject();
      writeFigures({function, metrics.calls, times[path].total, times[path].self, metrics.timed});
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
    ChildLists(tree, pathWeights(tree, profile.run.timing)).walk(enter, leave);
    json.endArray();
  }

  void writeProcess(const ProcessDetail &process) {
    json.startObject();
    json.field("rank", process.rank);
    json.field("pid", process.pid);
    json.field("host", process.host);
    json.field("wall_time", process.wallTime);
    json.field("ending", process.ending);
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
  JsonWriter json;
};

} // namespace

void writeJson(const Profile &profile, std::ostream &out) {
  JsonReport(profile, out).write();
  out << '\n';
}

} // namespace tickwood
