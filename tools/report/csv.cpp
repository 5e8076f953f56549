#include "common/analysis/stages.h"
#include "common/text/text.h"
#include "tools/report/formats.h"
#include "tools/report/listed_counters.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <iomanip>

namespace tickwood {
namespace {

/// A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
void writeTextCell(std::ostream &out, std::string text) {
  if (const std::size_t start = text.find_first_not_of(' ');
      start != std::string::npos && std::string_view("=+-@").find(text[start]) != std::string::npos)
    text.insert(0, "'");
  out << std::quoted(text, '"', '"');
}

void writeHeadings(std::ostream &out, std::string_view last) {
  out << "name,calls,total,self,min,max,mean,stddev,timed_calls,estimated,error,"
         "rank_min,rank_mean,rank_max,min_rank,max_rank";
  for (const CounterInfo &counter : listedCounters)
    out << ',' << counter.key;
  out << ',' << last << '\n';
}

/// What functions and paths have in common, with a comma after each.
void writeFigures(std::ostream &out, const Profile &profile, const std::string &name,
                  const FunctionStatistics &figures, const RankSpread &spread) {
  const Durations &timed = figures.timed;
  writeTextCell(out, name);
  std::string cells = fmt::format(
      FMT_COMPILE(",{},{},{},{},{},{},{},{},{:d},{},{},{},{},{},{},"), figures.calls,
      figures.total.seconds, figures.self.seconds, timed.min, timed.max, timed.mean, timed.stddev(),
      timed.count, figures.total.estimated && profile.run.timing != Timing::Off,
      figures.total.error(), spread.min, perRank(spread.sum, profile.totals), spread.max,
      spread.minRank, spread.maxRank);
  for (const CounterInfo &counter : listedCounters)
    cells += fmt::format(FMT_COMPILE("{},"), figures.counters[counter.counter]);
  out << cells;
}

} // namespace

void writeCsv(const Profile &profile, const View &view, std::ostream &out) {
  const Totals &totals = profile.totals;
  const std::vector<std::string> names = namesInTree(profile.functions, totals.tree, view.names);
  writeHeadings(out, "class,file,line");
  for (const FunctionStatistics &statistics : sortedFunctions(profile, totals.tree, view)) {
    const Function &function = profile.functions[statistics.function];
    writeFigures(out, profile, names[statistics.function], statistics,
                 totals.functionSpreads[statistics.function].total);
    for (const std::string &text : {classOf(function), function.file}) {
      writeTextCell(out, printable(text));
      out << ',';
    }
    out << function.line << '\n';
  }
}

void writePathCsv(const Profile &profile, const View &view, std::ostream &out) {
  const CallTree &tree = profile.totals.tree;
  const std::vector<std::string> names = namesInTree(profile.functions, tree, view.names);
  const std::vector<PathTimes> times = pathTimes(tree);
  const std::vector<Counters> counters = pathCounters(tree);
  writeHeadings(out, "id,parent,depth");
  unsigned depth = 0;
  const auto enter = [&](PathIndex path) {
    writeFigures(out, profile, names[tree[path].function],
                 pathStatistics(tree[path], times[path], counters[path]),
                 profile.totals.pathSpreads[path]);
    out << path << ',' << tree[path].parent << ',' << ++depth << '\n';
  };
  sortedCallees(profile, tree, view).walk(enter, [&](PathIndex /*path*/) { --depth; });
}

} // namespace tickwood
