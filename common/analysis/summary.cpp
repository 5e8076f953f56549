#include "common/analysis/summary.h"

#include "common/analysis/device_table.h"
#include "common/analysis/display_names.h"
#include "common/analysis/efficiency.h"
#include "common/analysis/endings.h"
#include "common/analysis/findings.h"
#include "common/analysis/narrowing.h"
#include "common/analysis/stages.h"
#include "common/analysis/text_table.h"
#include "common/analysis/tree_outline.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace tickwood {
namespace {

constexpr std::size_t maxTreeRows = 30;
constexpr std::size_t maxStages = 8;
constexpr std::size_t maxUnevenFunctions = 4;
constexpr std::size_t figuresWidth = 44; ///< What a table's columns take, roughly.
constexpr std::size_t waitingWidth = 20; ///< What the columns on waiting add.
constexpr std::size_t minNameWidth = 24;
constexpr double leastCausedShare = 0.0005; ///< Of the wall time. Less is noise.

/// In the order of SortKey.
constexpr std::array<std::string_view, 4> sortKeyNames{"total time", "self time", "calls", "name"};

class Summary {
public:
  Summary(const Profile &profile, const SummaryOptions &options)
      : profile(profile), totals(profile.totals), tree(totals.tree), options(options),
        width(options.width), isTimed(profile.run.timing != Timing::Off), times(pathTimes(tree)),
        functions(functionStatistics(tree, times)), imbalance(findImbalance(profile, functions)),
        findings(findWhatMatters(profile, functions, imbalance, options.scope.empty())),
        hottest(functions), openStacks(profile) {
    if (const StageTable table(profile.functions); table.names().size() > 1)
      stages = stageStatistics(table, tree);
    if (stages.size() == 1 && stages.front().stage == mainStage)
      stages.clear();
    outline = outlineTree(profile, tree, times,
                          {maxTreeRows - std::min(stages.size(), maxStages), options.maxDepth,
                           options.minShare, options.sort.value_or(SortKey::Total)});
    chooseHottest();
    chooseNames();
  }

  std::string format() && {
    writeHeader();
    for (const std::string &sentence : describeEndings(profile))
      print("\n{}\n", sentence);
    text += openStacks.format(names);
    if (functions.empty()) {
      print("\n");
      writeSentence(options.scope.empty()
                        ? "No instrumented function was called. Check that the program was "
                          "compiled with Tickwood, and that its filter selects something."
                        : "No function was called there.");
    } else {
      writeTree();
      writeHottest();
      if (const auto table = deviceTable(profile, options.names, minNameWidth * 2))
        writeTable("Kernels on devices, and copies", *table);
      writeStages();
      writeImbalance();
    }
    writeFindings();
    writeNotes();
    return std::move(text);
  }

private:
  template <typename... Args> void print(fmt::format_string<Args...> format, Args &&...args) {
    text += fmt::format(format, std::forward<Args>(args)...);
  }

  void writeSentence(std::string_view sentence) { text += wrapped(sentence, width, "  "); }

  void writeTable(std::string_view title, const TextTable &table) {
    text += heading(title, options.colour) + table.format(options.colour);
  }

  void chooseHottest() {
    const auto tellsOfWaiting = [](const FunctionStatistics &statistics) {
      return statistics.counters[Counter::CausedWait] > 0;
    };
    showsWall = options.scope.empty() && totals.ranks >= profile.run.jobSize &&
                std::ranges::any_of(functions, tellsOfWaiting);
    if (!showsWall || options.sort) {
      sortFunctions(hottest, profile.functions, options.sort.value_or(SortKey::Self),
                    options.topFunctions);
      return;
    }
    std::ranges::sort(hottest, std::greater{}, [&](const FunctionStatistics &statistics) {
      return std::tuple(wallCost(statistics, profile), statistics.self.seconds, statistics.calls,
                        statistics.function);
    });
    hottest.resize(std::min(hottest.size(), options.topFunctions));
  }

  /// All at once, since a name need only be as long as it takes to differ from the others.
  void chooseNames() {
    std::vector<FunctionIndex> shown = openStacks.functions();
    unsigned depth = 0;
    for (const OutlineRow &row : outline) {
      shown.push_back(tree[row.path].function);
      depth = std::max(depth, row.depth);
    }
    for (const FunctionStatistics &statistics : hottest)
      shown.push_back(statistics.function);
    for (const UnevenFunction &uneven : imbalance.functions)
      shown.push_back(uneven.function);
    for (const Finding &finding : findings)
      if (finding.function != noFunction)
        shown.push_back(finding.function);

    indentStep = depth > 10 ? 1 : 2;
    const std::size_t taken =
        figuresWidth + std::max(indentStep * depth, showsWall ? waitingWidth : 0);
    const std::vector<std::string> chosen =
        displayNames(profile.functions, shown, calledFunctions(profile.functions, tree),
                     std::max(width, taken + minNameWidth) - taken, options.names);
    for (std::size_t index = 0; index < shown.size(); ++index)
      names[shown[index]] = chosen[index];
  }

  std::string timeCell(const Time &time) {
    if (!isTimed)
      return {};
    showsEstimate |= time.estimated;
    return formatTime(time, totals.ranks);
  }

  [[nodiscard]] std::string shareCell(const Time &time) const {
    return formatShare(time.seconds, times[rootPath].total.seconds);
  }

  [[nodiscard]] std::string errorCell(const Time &time) const {
    return isTimed && time.variance > 0 ? formatSeconds(perRank(time.error(), totals)) : "";
  }

  std::string callsCell(std::uint64_t calls, FunctionIndex function) {
    const bool isPartial = function != noFunction && profile.functions[function].isPartial();
    showsPartial |= isPartial;
    if (calls == 0 && function != noFunction &&
        (profile.functions[function].folded || !profile.functions[function].hooked)) {
      showsUncounted = true;
      return "-";
    }
    return fmt::format("{}{}", isPartial ? ">" : "", calls);
  }

  void writeHeader() {
    print("{} {}\n", inked("Tickwood:", Ink::Bold, options.colour),
          elide(printable(profile.run.command), std::max(width, minNameWidth) - 10));
    print("{}, {}, wall time {}", counted(totals.ranks, "rank"), counted(totals.threads, "thread"),
          formatSeconds(totals.wallTime.max));
    if (!isTimed)
      print(", timing off");
    if (totals.peakMemory.max > 0)
      print(", peak memory {}{}", formatBytes(totals.peakMemory.max),
            totals.ranks > 1 ? fmt::format(" on rank {}", totals.peakMemory.maxRank) : "");
    print(".\n");
    if (!options.scope.empty())
      writeSentence(fmt::format("Only {}.", options.scope));
    else if (const std::string sentence = describe(efficiencyOf(totals).value_or(Efficiency()));
             !sentence.empty())
      writeSentence(sentence);
    if (isTimed && totals.ranks > 1)
      print("Times are means per rank{}; calls are summed over ranks.\n",
            totals.threads > totals.ranks ? ", summed over its threads" : "");
    else if (isTimed && totals.threads > 1)
      print("Times and calls are summed over threads.\n");
  }

  std::string labelOf(const OutlineRow &row) {
    if (row.kind == OutlineRow::Kind::Path)
      return names[tree[row.path].function] +
             (row.unlistedCallees > 0
                  ? fmt::format("  (+{})", counted(row.unlistedCallees, "callee"))
                  : "");
    return fmt::format("({})", counted(row.pathCount, row.kind == OutlineRow::Kind::Others
                                                          ? "other function"
                                                          : "more level"));
  }

  void writeTree() {
    TextTable table({"total", "%", "self", "calls", "function"});
    for (const OutlineRow &row : outline) {
      const bool isPath = row.kind == OutlineRow::Kind::Path;
      // A sum of rows that have no count has none either.
      const FunctionIndex function =
          isPath || row.calls == 0 ? tree[row.path].function : noFunction;
      table.add({timeCell(row.times.total), shareCell(row.times.total), timeCell(row.times.self),
                 callsCell(row.calls, function),
                 indentation(indentStep * row.depth) + labelOf(row)},
                isPath ? Ink::Plain : Ink::Faint);
    }
    writeTable("Call tree", table);
  }

  void writeHottest() {
    TextTable table({"wall", "%", "self", "+/-", "%", "caused", "total", "calls", "function"});
    for (const FunctionStatistics &hot : hottest) {
      const double wall = wallCost(hot, profile);
      const double caused = hot.counters[Counter::CausedWait];
      table.add({showsWall ? formatSeconds(wall) : "",
                 showsWall ? formatShare(wall, totals.wallTime.max) : "", timeCell(hot.self),
                 errorCell(hot.self), showsWall ? "" : shareCell(hot.self),
                 showsWall && caused > leastCausedShare * totals.wallTime.sum
                     ? formatSeconds(perRank(caused, totals))
                     : "",
                 timeCell(hot.total), callsCell(hot.calls, hot.function), names[hot.function]});
    }
    const SortKey key = options.sort.value_or(isTimed ? SortKey::Self : SortKey::Calls);
    if (!hottest.empty())
      writeTable(fmt::format("Top functions by {}",
                             showsWall && !options.sort
                                 ? "wall time: their work, and the waiting that they caused"
                                 : sortKeyNames[static_cast<std::size_t>(key)]),
                 table);
  }

  [[nodiscard]] std::string efficiencyCell(const StageStatistics &stage) const {
    const Efficiency efficiency = efficiencyOf(totals, stage.name).value_or(Efficiency());
    return options.scope.empty() && (efficiency.hasRanks || efficiency.hasThreads)
               ? fmt::format("{:.0f}%", 100 * efficiency.parallel())
               : "";
  }

  void writeStages() {
    if (stages.empty())
      return;
    if (stages.size() > maxStages)
      std::ranges::sort(stages, std::greater{},
                        [](const StageStatistics &stage) { return stage.total.seconds; });
    TextTable table(
        {"time", "%", "efficiency", "calls", "flops", "messages", "sent", "reductions", "stage"});
    for (const StageStatistics &stage : firstOf(stages, maxStages))
      table.add({timeCell(stage.total), shareCell(stage.total), efficiencyCell(stage),
                 stage.calls > 0 ? fmt::to_string(stage.calls) : "",
                 formatCount(stage.counters[Counter::Flops]),
                 formatCount(stage.counters[Counter::Sends]),
                 formatBytes(stage.counters[Counter::SentBytes]),
                 formatCount(perRank(stage.counters[Counter::Reductions], totals)),
                 elide(printable(stage.name), minNameWidth * 2)});
    writeTable("Stages, each without those nested in it", table);
    if (stages.size() > maxStages)
      print("  and {}: tickwood report --format stages\n",
            counted(stages.size() - maxStages, "other"));
  }

  void writeImbalance() {
    if (imbalance.functions.empty())
      return;
    TextTable table({"min", "rank", "mean", "max", "rank", "max/mean", "function"});
    for (const auto &[function, self, excess] : firstOf(imbalance.functions, maxUnevenFunctions)) {
      const double mean = perRank(self.sum, totals);
      table.add({formatSeconds(self.min), fmt::to_string(self.minRank), formatSeconds(mean),
                 formatSeconds(self.max), fmt::to_string(self.maxRank),
                 fmt::format("{:.2f}", self.max / mean), names[function]});
    }
    writeTable("Imbalance of self time", table);
  }

  void writeFindings() {
    if (!findings.empty())
      text += heading("Findings", options.colour);
    for (const auto &[before, function, after, isWarning] : findings) {
      std::string lines = wrapped(
          fmt::format("  {}{}{}", before, function == noFunction ? "" : names[function], after),
          width, "    ");
      lines.pop_back();
      print("{}\n", inked(lines, isWarning ? Ink::Yellow : Ink::Plain, options.colour));
    }
  }

  void writeNotes() {
    print("\n");
    if (showsEstimate)
      writeSentence(
          "~ Estimated by sampling, since the calls are too short to time. Counts are exact.");
    if (showsPartial)
      print("> A partial count: some files folded this function into its callers.\n");
    if (showsUncounted)
      print("- The function was folded or has no hooks, so only its time is known.\n");
    const auto folded = std::ranges::count_if(profile.functions, [](const Function &function) {
      return function.folded && !function.hooked;
    });
    writeSentence(
        (folded > 0 ? counted(folded, "trivial function") + " folded into callers. " : "") +
        "Missing a function? Ask: tickwood report --why NAME");
  }

  const Profile &profile;
  const Totals &totals;
  const CallTree &tree;
  const SummaryOptions &options;
  std::size_t width;
  bool isTimed;
  std::vector<PathTimes> times;
  std::vector<FunctionStatistics> functions;
  std::vector<OutlineRow> outline;
  Imbalance imbalance;
  std::vector<Finding> findings;
  std::vector<StageStatistics> stages;
  std::vector<FunctionStatistics> hottest;
  OpenStacks openStacks;
  std::map<FunctionIndex, std::string> names;
  std::size_t indentStep = 0;
  bool showsWall = false;
  bool showsEstimate = false;
  bool showsPartial = false;
  bool showsUncounted = false;
  std::string text;
};

} // namespace

std::string formatSummary(const Profile &profile, const SummaryOptions &options) {
  const auto isHidden = [&](const CallPath &path) {
    return isLeftOut(profile.functions[path.function]);
  };
  if (std::ranges::none_of(profile.totals.tree.paths().subspan(1), isHidden))
    return Summary(profile, options).format();
  Profile shown = profile;
  narrow(shown, {});
  return Summary(shown, options).format();
}

} // namespace tickwood
