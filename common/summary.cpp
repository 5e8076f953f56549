#include "common/summary.h"

#include "common/display_names.h"
#include "common/imbalance.h"
#include "common/text.h"
#include "common/text_table.h"
#include "common/tree_outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tickwood {
namespace {

constexpr std::size_t maxTreeRows = 24;
constexpr std::size_t maxHotFunctions = 10;
constexpr std::size_t maxUnevenFunctions = 4;
constexpr std::size_t maxOpenStacks = 3;
constexpr std::size_t maxOpenFrames = 8;
constexpr std::size_t maxListedRanks = 8;
constexpr std::size_t figuresWidth = 44; ///< What a table's columns take, roughly.
constexpr std::size_t minNameWidth = 40;

template <typename T> std::span<const T> firstOf(const std::vector<T> &items, std::size_t count) {
  return std::span(items).first(std::min(count, items.size()));
}

class Summary {
public:
  Summary(const Profile &profile, const SummaryOptions &options)
      : profile(profile), totals(profile.totals), tree(totals.tree), width(options.width),
        isTimed(profile.run.timing != Timing::Off), times(pathTimes(tree)),
        functions(functionStatistics(tree, times)),
        outline(outlineTree(tree, times, profile.run.timing, maxTreeRows)),
        imbalance(findImbalance(profile, functions)),
        hottest(std::min(maxHotFunctions, functions.size())) {
    std::ranges::partial_sort_copy(functions, hottest, isHotter);
    findEndings();
    chooseNames();
  }

  std::string format() && {
    writeHeader();
    writeEndings();
    if (functions.empty()) {
      print("\nNo instrumented function was called. Check that the program was compiled with "
            "Tickwood,\nand that its filter selects something.\n");
    } else {
      writeTree();
      writeHottest();
      writeImbalance();
    }
    writeNotes();
    return std::move(text);
  }

private:
  template <typename... Args> void print(fmt::format_string<Args...> format, Args &&...args) {
    text += fmt::format(format, std::forward<Args>(args)...);
  }

  void findEndings() {
    for (const ProcessDetail &process : profile.processes)
      if (!process.ending.empty())
        ranksByEnding[process.ending].push_back(process.rank);
    if (ranksByEnding.empty())
      return;
    for (PathIndex path = 1; path < tree.size(); ++path)
      if (tree[path].metrics.openFrames > 0)
        openPaths.push_back(path);
    std::ranges::sort(openPaths, std::greater{},
                      [&](PathIndex path) { return tree[path].metrics.openFrames; });
  }

  /// The innermost frames of an open stack.
  [[nodiscard]] std::vector<PathIndex> framesOf(PathIndex path) const {
    std::vector<PathIndex> frames;
    for (; path != rootPath && frames.size() < maxOpenFrames; path = tree[path].parent)
      frames.push_back(path);
    return frames;
  }

  void chooseNames() {
    std::vector<FunctionIndex> shown;
    unsigned depth = 0;
    for (const OutlineRow &row : outline) {
      shown.push_back(tree[row.path].function);
      depth = std::max(depth, row.depth);
    }
    for (const FunctionStatistics &statistics : hottest)
      shown.push_back(statistics.function);
    for (const UnevenFunction &uneven : imbalance.functions)
      shown.push_back(uneven.function);
    for (const PathIndex path : firstOf(openPaths, maxOpenStacks))
      for (const PathIndex frame : framesOf(path))
        shown.push_back(tree[frame].function);

    indentStep = depth > 10 ? 1 : 2;
    const std::size_t taken = figuresWidth + indentStep * depth;
    std::vector<FunctionIndex> called(functions.size());
    std::ranges::transform(functions, called.begin(), &FunctionStatistics::function);
    const std::vector<std::string> chosen = displayNames(
        profile.functions, shown, called, std::max(width, taken + minNameWidth) - taken);
    for (std::size_t index = 0; index < shown.size(); ++index)
      names[shown[index]] = chosen[index];
  }

  std::string timeCell(const Time &time) {
    if (!isTimed)
      return {};
    showsEstimate |= time.estimated;
    return (time.estimated ? "~" : "") + formatSeconds(perRank(time.seconds, totals));
  }

  [[nodiscard]] std::string shareCell(const Time &time) const {
    const double whole = times[rootPath].total.seconds;
    return isTimed && whole > 0 ? fmt::format("{:.1f}", 100 * time.seconds / whole) : "";
  }

  [[nodiscard]] std::string errorCell(const Time &time) const {
    return isTimed && time.variance > 0 ? formatSeconds(perRank(time.error(), totals)) : "";
  }

  std::string callsCell(std::uint64_t calls, FunctionIndex function) {
    const bool isPartial = function != noFunction && profile.functions[function].isPartial();
    showsPartial |= isPartial;
    return fmt::format("{}{}", isPartial ? ">" : "", calls);
  }

  void writeHeader() {
    print("Tickwood: {}\n",
          elide(printable(profile.run.command), std::max(width, minNameWidth) - 10));
    print("{}, {}, wall time {}", counted(totals.ranks, "rank"), counted(totals.threads, "thread"),
          formatSeconds(totals.wallTime.max));
    if (!isTimed)
      print(", timing off");
    print(".\n");
    if (isTimed && totals.ranks > 1)
      print("Times are means per rank{}; calls are summed over ranks.\n",
            totals.threads > totals.ranks ? ", summed over its threads" : "");
    else if (isTimed && totals.threads > 1)
      print("Times and calls are summed over threads.\n");
    if (totals.ranks < profile.run.jobSize)
      print("This profile holds only {} of the job's {} ranks.\n", totals.ranks,
            profile.run.jobSize);
  }

  void writeEndings() {
    for (const auto &[ending, ranks] : ranksByEnding) {
      print("\nThis profile was taken before a normal exit: {}", printable(ending));
      if (std::max(totals.ranks, profile.run.jobSize) > 1)
        print(" on rank{} {}{}", ranks.size() > 1 ? "s" : "",
              fmt::join(firstOf(ranks, maxListedRanks), ", "),
              ranks.size() > maxListedRanks
                  ? fmt::format(" and {} more", ranks.size() - maxListedRanks)
                  : "");
      print(".\n");
    }
    for (const PathIndex path : firstOf(openPaths, maxOpenStacks)) {
      const std::vector<PathIndex> frames = framesOf(path);
      print("  {} in {}\n", counted(tree[path].metrics.openFrames, "thread"),
            names[tree[path].function]);
      for (const PathIndex frame : std::span(frames).subspan(1))
        print("    called by {}\n", names[tree[frame].function]);
      if (tree[frames.back()].parent != rootPath)
        print("    ...\n");
    }
    if (openPaths.size() > maxOpenStacks)
      print("  and threads in {}\n", counted(openPaths.size() - maxOpenStacks, "other place"));
  }

  std::string labelOf(const OutlineRow &row) {
    if (row.kind == OutlineRow::Kind::Path)
      return names[tree[row.path].function];
    return fmt::format(fmt::runtime(row.kind == OutlineRow::Kind::Others ? "({} other functions)"
                                                                         : "({} more levels)"),
                       row.pathCount);
  }

  void writeTree() {
    TextTable table({"total", "%", "self", "calls", "function"});
    for (const OutlineRow &row : outline)
      table.add({timeCell(row.times.total), shareCell(row.times.total), timeCell(row.times.self),
                 callsCell(row.calls, row.pathCount == 1 ? tree[row.path].function : noFunction),
                 std::string(indentStep * row.depth, ' ') + labelOf(row)});
    print("\nCall tree\n{}", table.format());
  }

  void writeHottest() {
    TextTable table({"self", "+/-", "%", "total", "calls", "function"});
    for (const FunctionStatistics &hot : hottest)
      table.add({timeCell(hot.self), errorCell(hot.self), shareCell(hot.self), timeCell(hot.total),
                 callsCell(hot.calls, hot.function), names[hot.function]});
    print("\nTop functions by {}\n{}", isTimed ? "self time" : "calls", table.format());
  }

  void writeImbalance() {
    if (!isTimed || totals.ranks < 2)
      return;
    if (imbalance.functions.empty()) {
      print("\nImbalance: none that is above both 1% of the run and the sampling error.\n");
      return;
    }
    TextTable table({"min", "rank", "mean", "max", "rank", "max/mean", "function"});
    for (const auto &[function, self, excess] : firstOf(imbalance.functions, maxUnevenFunctions)) {
      const double mean = perRank(self.sum, totals);
      table.add({formatSeconds(self.min), fmt::to_string(self.minRank), formatSeconds(mean),
                 formatSeconds(self.max), fmt::to_string(self.maxRank),
                 fmt::format("{:.2f}", self.max / mean), names[function]});
    }
    print("\nImbalance of self time\n{}", table.format());
    if (const std::optional<UnevenFunction> &cause = imbalance.cause)
      print("Rank {} is the slowest: {} above the mean in {}.\n", cause->self.maxRank,
            formatSeconds(cause->excess), names[cause->function]);
  }

  void writeNotes() {
    print("\n");
    if (showsEstimate)
      print("~ Estimated by sampling, since the calls are too short to time. Counts are exact.\n");
    if (showsPartial)
      print("> A partial count: some files folded this function into its callers.\n");
    const auto folded = std::ranges::count_if(profile.functions, [](const Function &function) {
      return function.folded && !function.hooked;
    });
    if (folded > 0)
      print("{} folded into callers. ", counted(folded, "trivial function"));
    print("Missing a function? Ask: tickwood report --why NAME\n");
  }

  const Profile &profile;
  const Totals &totals;
  const CallTree &tree;
  std::size_t width;
  bool isTimed;
  std::vector<PathTimes> times;
  std::vector<FunctionStatistics> functions;
  std::vector<OutlineRow> outline;
  Imbalance imbalance;
  std::vector<FunctionStatistics> hottest;
  std::map<std::string, std::vector<std::uint32_t>> ranksByEnding;
  std::vector<PathIndex> openPaths;
  std::map<FunctionIndex, std::string> names;
  std::size_t indentStep = 0;
  bool showsEstimate = false;
  bool showsPartial = false;
  std::string text;
};

} // namespace

std::string formatSummary(const Profile &profile, const SummaryOptions &options) {
  return Summary(profile, options).format();
}

} // namespace tickwood
