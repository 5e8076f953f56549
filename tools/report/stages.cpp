// The stage log, after PETSc's -log_view. docs/stages.md defines its columns.

#include "common/analysis/stages.h"
#include "common/analysis/causes.h"
#include "common/analysis/text_table.h"
#include "common/text/text.h"
#include "tools/report/formats.h"
#include "tools/report/rank_detail.h"

#include <fmt/format.h>

namespace tickwood {
namespace {

constexpr std::size_t classLimit = 24;

struct Tallies {
  RankTally calls, time, flops;
};

class StageLog {
public:
  StageLog(const Profile &profile, const View &view, std::ostream &out)
      : profile(profile), totals(profile.totals), view(view), out(out), ranks(rankDetails(profile)),
        table(profile.functions), stages(stageStatistics(table, totals.tree)),
        names(namesInTree(profile.functions, totals.tree, view.names, tableNameLimit)) {
    for (StageStatistics &stage : stages) {
      whole.total += stage.total;
      whole.counters += stage.counters;
      sortFunctions(stage.functions, profile.functions, view.sort.value_or(SortKey::Total));
    }
    for (const RankDetail &rank : ranks)
      tally(rank);
  }

  void write() {
    writeBanner();
    writeGlobalTable();
    writeStageTable();
    writeLegend();
    for (std::size_t number = 0; const StageStatistics &stage : stages)
      writeEvents(stage, number++);
    writeObjects();
  }

private:
  void tally(const RankDetail &rank) {
    for (const StageStatistics &stage : stageStatistics(table, rank.tree())) {
      tallies[keyOf(stage, noFunction)].time.add(ranks, rank, stage.total.seconds);
      for (const FunctionStatistics &event : stage.functions) {
        auto &[calls, time, flops] = tallies[keyOf(stage, event.function)];
        calls.add(ranks, rank, static_cast<double>(event.calls));
        time.add(ranks, rank, event.total.seconds);
        flops.add(ranks, rank, event.counters[Counter::Flops]);
      }
    }
  }

  /// With `noFunction`, of the stage itself.
  static std::uint64_t keyOf(const StageStatistics &stage, FunctionIndex function) {
    return std::uint64_t{stage.stage} << 32 | function;
  }

  void writeTable(std::string_view title, const TextTable &rows) {
    out << heading(title, view.colour) << rows.format(view.colour);
  }

  [[nodiscard]] std::string ifParallel(std::string cell) const {
    return totals.ranks > 1 ? std::move(cell) : "";
  }

  [[nodiscard]] std::string ifTimed(std::string cell) const {
    return profile.run.timing != Timing::Off ? std::move(cell) : "";
  }

  [[nodiscard]] std::string ratioCell(const RankSpread &spread) const {
    if (spread.max == 0)
      return {};
    return ifParallel(spread.min > 0 ? fmt::format("{:.2f}", spread.max / spread.min) : "-");
  }

  void writeBanner() {
    out << fmt::format("{} {}\n{}, {} on {}, started {}.\n",
                       inked("Tickwood stage log:", Ink::Bold, view.colour),
                       printable(profile.run.command), counted(totals.ranks, "rank"),
                       counted(totals.threads, "thread"), printable(profile.run.host),
                       formatDate(profile.run.startTime));
    if (!view.scope.empty())
      out << "Only " << view.scope << ".\n";
    else if (totals.ranks < profile.run.jobSize)
      out << "The job had " << profile.run.jobSize << " ranks; the others are missing.\n";
  }

  void writeGlobalTable() {
    TextTable rows({"Max", "Rank", "Max/Min", "Mean", "Total", "Figure"});
    const auto add = [&](const char *name, const RankSpread &spread, std::string (*cell)(double)) {
      const auto orZero = [&](double value) { return value > 0 ? cell(value) : "0"; };
      rows.add({orZero(spread.max), fmt::to_string(spread.maxRank),
                spread.min > 0 ? fmt::format("{:.2f}", spread.max / spread.min) : "-",
                orZero(perRank(spread.sum, totals)), orZero(spread.sum), name});
    };
    const RunFigures run = runFigures(profile);
    add("Time", run.time, formatSeconds);
    add("Objects", run.objects, formatCount);
    add("Flops", run.flops, formatCount);
    add("Flops/s", run.flopRate, formatCount);
    add("Memory, peak resident", run.memory, formatBytes);
    add("MPI messages", run.messages, formatCount);
    add("MPI message volume", run.messageBytes, formatBytes);
    add("MPI reductions", run.reductions, formatCount);
    if (run.allocations.sum > 0) {
      add("Heap allocations", run.allocations, formatCount);
      add("Heap allocated", run.allocatedBytes, formatBytes);
      add("Heap peak", run.heapPeak, formatBytes);
    }
    writeTable("Global performance, over ranks", rows);
  }

  /// Mess, AvgLen and Reduct.
  [[nodiscard]] TextTable::Row trafficCells(const Counters &counters) const {
    return {formatCount(messagesIn(counters)),
            formatBytes(ratio(messageBytesIn(counters), messagesIn(counters))),
            formatCount(perRank(counters[Counter::Reductions], totals))};
  }

  /// %T, %F, %M, %L and %R.
  static TextTable::Row shareCells(const Time &time, const Counters &counters,
                                   const StageStatistics &of) {
    const auto share = [](double part, double all) {
      return all > 0 ? fmt::format("{:.0f}", 100 * part / all) : "";
    };
    return {share(time.seconds, of.total.seconds),
            share(counters[Counter::Flops], of.counters[Counter::Flops]),
            share(messagesIn(counters), messagesIn(of.counters)),
            share(messageBytesIn(counters), messageBytesIn(of.counters)),
            share(counters[Counter::Reductions], of.counters[Counter::Reductions])};
  }

  /// Mflop/s, GB/s, Flop/B, Allocs, Allocated and HeapPeak.
  static TextTable::Row rateAndHeapCells(const Counters &counters, const RankSpread &time) {
    const double rate = ratio(counters[Counter::Flops], time.max) / 1e6;
    const double bytes = bytesMoved(counters);
    return {rate > 0 ? fmt::format("{:.0f}", rate) : "",
            bytes > 0 && time.max > 0 ? formatRatio(bytes / time.max / 1e9) : "",
            bytes > 0 ? formatRatio(counters[Counter::Flops] / bytes) : "",
            formatCount(counters[Counter::Allocations]),
            formatBytes(counters[Counter::AllocatedBytes]),
            formatBytes(counters[Counter::HeapPeak])};
  }

  void writeStageTable() {
    TextTable rows({"Time", "Ratio", "Flop", "Mess", "AvgLen", "Reduct", "%T", "%F", "%M", "%L",
                    "%R", "Mflop/s", "GB/s", "Flop/B", "Allocs", "Allocated", "HeapPeak", "Stage"});
    for (std::size_t number = 0; const StageStatistics &stage : stages) {
      const RankSpread time = tallies[keyOf(stage, noFunction)].time.spread(ranks);
      TextTable::Row row{ifTimed(formatTime(stage.total, totals.ranks)), ratioCell(time),
                         formatCount(stage.counters[Counter::Flops])};
      append(row, trafficCells(stage.counters));
      append(row, shareCells(stage.total, stage.counters, whole));
      append(row, rateAndHeapCells(stage.counters, time));
      row.push_back(fmt::format("{}: {}", number++, printable(stage.name)));
      rows.add(std::move(row));
    }
    writeTable("Summary of stages: mean time per rank, without nested stages", rows);
  }

  void writeLegend() {
    out << "\nEvents include their callees, but not nested stages. Columns without figures are "
           "left out.\n"
           "  Count, Time, Flop  The most on any rank; Ratio is that over the least. ~ marks an "
           "estimate\n"
           "  Mess, AvgLen       Messages over all ranks, each end counting half, and their mean "
           "size\n"
           "  Reduct             Reductions per rank\n"
           "  %T %F %M %L %R     Share of the run's time, flops, messages, message volume and "
           "reductions\n"
           "  %t %f %m %l %r     Share of the stage's\n"
           "  Mflop/s            Flops of all ranks, over the longest time\n";
    if (bytesMoved(whole.counters) > 0)
      out << "  GB/s, Flop/B       Bytes loaded and stored, likewise; and flops for each of them\n";
  }

  void writeEvents(const StageStatistics &stage, std::size_t number) {
    TextTable rows({"Count",  "Ratio",  "Time",      "Ratio",    "Flop",  "Ratio",   "Mess",
                    "AvgLen", "Reduct", "%T",        "%F",       "%M",    "%L",      "%R",
                    "%t",     "%f",     "%m",        "%l",       "%r",    "Mflop/s", "GB/s",
                    "Flop/B", "Allocs", "Allocated", "HeapPeak", "Class", "Event"});
    std::size_t leftOut = 0;
    for (const FunctionStatistics &event : stage.functions) {
      if (event.total.seconds < view.minShare.value_or(0) * whole.total.seconds) {
        ++leftOut;
        continue;
      }
      const Function &function = profile.functions[event.function];
      const Tallies &own = tallies[keyOf(stage, event.function)];
      const RankSpread calls = own.calls.spread(ranks);
      const RankSpread time = own.time.spread(ranks);
      const RankSpread flops = own.flops.spread(ranks);
      TextTable::Row row{
          fmt::format("{}{:.0f}", function.isPartial() ? ">" : "", calls.max),
          ratioCell(calls),
          ifTimed(formatTime({.seconds = time.max, .estimated = event.total.estimated})),
          ratioCell(time),
          formatCount(flops.max),
          ratioCell(flops)};
      append(row, trafficCells(event.counters));
      append(row, shareCells(event.total, event.counters, whole));
      append(row, shareCells(event.total, event.counters, stage));
      append(row, rateAndHeapCells(event.counters, time));
      append(row, {elide(printable(classOf(function)), classLimit), names[event.function]});
      rows.add(std::move(row));
    }
    writeTable(fmt::format("--- Event Stage {}: {}", number, printable(stage.name)), rows);
    if (leftOut > 0)
      out << "  and " << counted(leftOut, "event") << " below the threshold\n";
  }

  void writeObjects() {
    const std::vector<ObjectCounts> objects = objectTotals(profile, true);
    if (objects.empty())
      return;
    TextTable rows({"Created", "Destroyed", "Bytes", "Peak live", "Stage", "Type"});
    for (const auto &[type, stage, created, destroyed, bytes, peak] : objects)
      rows.add({fmt::to_string(created), fmt::to_string(destroyed),
                formatBytes(static_cast<double>(bytes)), fmt::to_string(peak), printable(stage),
                printable(type)});
    writeTable("Objects, summed over ranks; the peak is that of one process", rows);
    if (!view.scope.empty())
      return; // What one stage creates, another may destroy.

    TextTable alive({"Alive", "Type"});
    bool isAnyAlive = false;
    for (const ObjectCounts &counts : objectTotals(profile))
      if (counts.created > counts.destroyed) {
        isAnyAlive = true;
        alive.add({fmt::to_string(counts.created - counts.destroyed), printable(counts.type)});
      }
    if (isAnyAlive)
      writeTable("Still alive at the end", alive);
    else
      out << "None is still alive at the end.\n";
  }

  const Profile &profile;
  const Totals &totals;
  const View &view;
  std::ostream &out;
  std::vector<RankDetail> ranks;
  StageTable table;
  std::vector<StageStatistics> stages;
  std::vector<std::string> names;
  StageStatistics whole;
  std::unordered_map<std::uint64_t, Tallies> tallies;
};

} // namespace

void writeStages(const Profile &profile, const View &view, std::ostream &out) {
  StageLog(profile, view, out).write();
}

} // namespace tickwood
