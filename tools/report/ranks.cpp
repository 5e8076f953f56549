// Tables for the job, each rank and each thread, after BoxLib's profiler.

#include "common/analysis/text_table.h"
#include "common/text/text.h"
#include "tools/report/formats.h"
#include "tools/report/rank_detail.h"

#include <fmt/format.h>

namespace tickwood {
namespace {

class RanksReport {
public:
  RanksReport(const Profile &profile, const View &view, std::ostream &out)
      : profile(profile), view(view), out(out),
        names(namesInTree(profile.functions, profile.totals.tree, view.names)) {}

  void write() {
    out << fmt::format("{} {}\nTimer resolution: {} ({})\n"
                       "Count, total and self are sums. The rest are per call, over the calls that "
                       "were timed.\n~ marks an estimate.\n",
                       inked("Tickwood:", Ink::Bold, view.colour), printable(profile.run.command),
                       formatSeconds(profile.run.clockResolution), printable(profile.run.clock));
    if (!view.scope.empty())
      out << "Only " << view.scope << ".\n";
    writeFlat("Aggregate over " + counted(profile.totals.ranks, "rank"), profile.totals.tree);
    const std::vector<RankDetail> ranks = rankDetails(profile);
    for (const RankDetail &rank : ranks)
      writeFlat(fmt::format("Rank {} on {}", rank.rank, printable(rank.processes.front().host)),
                rank.tree());
    for (const ProcessDetail &process : profile.processes)
      for (const ThreadDetail &thread : process.threads) {
        const std::string title =
            fmt::format("Rank {}, process {}, {}", process.rank, process.pid,
                        thread.threadCount > 1 ? counted(thread.threadCount, "finished thread")
                                               : fmt::format("thread {}", thread.number));
        writeTree(title + ": call tree", thread.tree);
        writeFlat(title + ": functions", thread.tree);
      }
  }

private:
  static TextTable newTable() {
    return TextTable({"count", "total", "self", "max", "min", "mean", "stddev", "function"});
  }

  [[nodiscard]] TextTable::Row rowOf(const FunctionStatistics &figures, unsigned depth) const {
    const auto sum = [&](const Time &time) {
      return profile.run.timing == Timing::Off ? "" : formatTime(time);
    };
    const Durations &timed = figures.timed;
    const auto perCall = [&](double time) { return timed.count > 0 ? formatSeconds(time) : ""; };
    return {(profile.functions[figures.function].isPartial() ? ">" : "") +
                fmt::to_string(figures.calls),
            sum(figures.total),
            sum(figures.self),
            perCall(timed.max),
            perCall(timed.min),
            perCall(timed.mean),
            perCall(timed.stddev()),
            indentation(2 * depth) + names[figures.function]};
  }

  void writeTable(const std::string &title, const TextTable &table) {
    out << heading(title, view.colour) << table.format(view.colour);
  }

  void writeFlat(const std::string &title, const CallTree &tree) {
    TextTable table = newTable();
    for (const FunctionStatistics &statistics : sortedFunctions(profile, tree, view))
      table.add(rowOf(statistics, 0));
    writeTable(title, table);
  }

  void writeTree(const std::string &title, const CallTree &tree) {
    const std::vector<PathTimes> times = pathTimes(tree);
    TextTable table = newTable();
    unsigned depth = 0;
    const auto enter = [&](PathIndex path) {
      table.add(rowOf(pathStatistics(tree[path], times[path]), depth++));
    };
    sortedCallees(profile, tree, view).walk(enter, [&](PathIndex /*path*/) { --depth; });
    writeTable(title, table);
  }

  const Profile &profile;
  const View &view;
  std::ostream &out;
  std::vector<std::string> names;
};

} // namespace

void writeRanks(const Profile &profile, const View &view, std::ostream &out) {
  RanksReport(profile, view, out).write();
}

} // namespace tickwood
