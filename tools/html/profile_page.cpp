#include "common/analysis/efficiency.h"
#include "common/analysis/endings.h"
#include "common/analysis/stages.h"
#include "common/analysis/text_table.h"
#include "tools/html/html.h"
#include "tools/html/page.h"
#include "tools/html/rank_grids.h"
#include "tools/html/source_view.h"
#include "tools/report/listed_counters.h"

#include <algorithm>

namespace tickwood {
namespace {

/// A line of a table. Each table starts with the whole run, and parents come before children.
struct Row {
  std::size_t parent = 0;
  FunctionStatistics figures;
  RankSpread spread;
};

class ProfilePage {
public:
  ProfilePage(const Profile &profile, const SummaryOptions &view, JsonWriter &json)
      : profile(profile), totals(profile.totals), view(view), json(json),
        isTimed(profile.run.timing != Timing::Off), times(pathTimes(totals.tree)),
        counters(pathCounters(totals.tree)), functions(functionStatistics(totals.tree, times)),
        stages(profile.functions) {}

  void write() {
    json.field("title", profile.run.command);
    json.field("started", profile.run.startTime);
    json.field("timed", isTimed);
    json.field("ranks", totals.ranks);
    writeHeader(json, facts(), findings());
    writeLabels(json, profile.functions,
                namesInTree(profile.functions, totals.tree, view.names, pageNameLimit),
                stages.names());
    writePaths();
    writeFunctions();
    writeStages();
    writeSourceView(json, profile, functions);
    writeHeatMap(json, profile, functions);
    writeMessageMatrix(json, profile);
  }

private:
  [[nodiscard]] std::vector<std::string> facts() const {
    std::vector<std::string> list{counted(totals.ranks, "rank"), counted(totals.threads, "thread"),
                                  "wall time " + formatSeconds(totals.wallTime.max),
                                  printable(profile.run.host)};
    if (!view.scope.empty())
      list.push_back("only " + view.scope);
    if (!isTimed)
      list.emplace_back("timing off");
    else if (totals.ranks > 1)
      list.emplace_back("times are means per rank; counts are sums");
    if (isTimed && totals.threads > totals.ranks)
      list.emplace_back("threads' times are added up");
    return list;
  }

  [[nodiscard]] std::vector<Finding> findings() const {
    std::vector<Finding> list;
    for (std::string &sentence : describeEndings(profile))
      list.push_back({.before = std::move(sentence), .isWarning = true});
    if (view.cutsTree()) {
      list.push_back({.before = "Self times include the paths that --depth or --threshold cut off, "
                                "so there are no findings."});
    } else {
      if (const std::string efficiency = describe(efficiencyOf(totals).value_or(Efficiency()));
          !efficiency.empty() && view.scope.empty())
        list.push_back({efficiency});
      std::ranges::move(findWhatMatters(profile, functions, findImbalance(profile, functions),
                                        view.scope.empty()),
                        std::back_inserter(list));
    }
    if (functions.empty())
      list.push_back({.before = "No instrumented function was called.", .isWarning = true});
    return list;
  }

  [[nodiscard]] Row pathRow(PathIndex path) const {
    return {totals.tree[path].parent,
            pathStatistics(totals.tree[path], times[path], counters[path]),
            totals.pathSpreads[path]};
  }

  void writePaths() {
    std::vector<Row> rows;
    rows.reserve(totals.tree.size());
    for (PathIndex path = 0; path < totals.tree.size(); ++path)
      rows.push_back(pathRow(path));
    json.startObject("paths");
    writeRows(rows);
    if (!isTimed) {
      const std::vector<double> weights = pathWeights(totals.tree, Timing::Off);
      writeColumn(json, "allCalls", rows.size(), [&](auto row) { return weights[row]; });
    }
    writeColumn(json, "open", rows.size(),
                [&](auto row) { return totals.tree[row].metrics.openFrames; });
    json.endObject();
  }

  void writeFunctions() {
    std::vector<Row> rows{pathRow(rootPath)};
    for (const FunctionStatistics &figures : functions)
      rows.push_back({0, figures, totals.functionSpreads[figures.function].self});
    json.startObject("functions");
    writeRows(rows);
    json.endObject();
  }

  void writeStages() {
    const std::vector<StageStatistics> statistics = stageStatistics(stages, totals.tree);
    if (std::ranges::all_of(statistics, [](const auto &stage) { return stage.stage == mainStage; }))
      return;
    std::vector<Row> rows{{.figures = pathRow(rootPath).figures}};
    for (const StageStatistics &stage : statistics) {
      const std::size_t stageRow = rows.size();
      rows.push_back({.figures = {.function = profile.functions.size() + stage.stage,
                                  .calls = stage.calls,
                                  .total = stage.total,
                                  .self = stage.total, // Its functions' self times add up to this.
                                  .counters = stage.counters}});
      for (const FunctionStatistics &figures : stage.functions)
        rows.push_back({stageRow, figures});
    }
    json.startObject("stages");
    writeRows(rows);
    json.endObject();
  }

  void writeRows(std::span<const Row> rows) {
    const auto column = [&](std::string_view name, auto valueOf) {
      writeColumn(json, name, rows.size(), [&](auto row) { return valueOf(rows[row]); });
    };
    column("parent", [](const Row &row) { return row.parent; });
    column("label", [](const Row &row) { return labelOf(row.figures.function); });
    column("calls", [](const Row &row) { return row.figures.calls; });
    for (const CounterInfo &counter : listedCounters)
      column(counter.key, [&](const Row &row) {
        const double sum = row.figures.counters[counter.counter];
        return counter.unit == Unit::Seconds ? nanoseconds(perRank(sum, totals)) : sum;
      });
    if (isTimed) {
      for (const auto &[name, time] :
           {std::pair{"total", &FunctionStatistics::total}, {"self", &FunctionStatistics::self}})
        writeTimes(json, name, rows.size(), totals.ranks,
                   [&, time = time](auto row) { return rows[row].figures.*time; });
      column("shortest", [](const Row &row) { return nanoseconds(row.figures.timed.min); });
      column("longest", [](const Row &row) { return nanoseconds(row.figures.timed.max); });
    }
    if (isTimed && totals.ranks > 1) {
      column("min", [](const Row &row) { return nanoseconds(row.spread.min); });
      column("max", [](const Row &row) { return nanoseconds(row.spread.max); });
      column("minRank", [](const Row &row) { return row.spread.minRank; });
      column("maxRank", [](const Row &row) { return row.spread.maxRank; });
    }
  }

  const Profile &profile;
  const Totals &totals;
  const SummaryOptions &view;
  JsonWriter &json;
  bool isTimed;
  std::vector<PathTimes> times;
  std::vector<Counters> counters;
  std::vector<FunctionStatistics> functions;
  StageTable stages;
};

} // namespace

void writeHtml(const Profile &profile, const SummaryOptions &view, std::ostream &out) {
  writePage(out, [&](JsonWriter &json) { ProfilePage(profile, view, json).write(); });
}

} // namespace tickwood
