#include "common/analysis/text_table.h"
#include "tools/html/html.h"
#include "tools/html/page.h"

#include <fmt/format.h>

namespace tickwood {
namespace {

std::string describe(char letter, const ComparedRun &run) {
  return fmt::format("{}: {}, {}", letter, printable(run.profile.run.command),
                     counted(run.profile.totals.ranks, "rank"));
}

Finding wallTimeFinding(const Change &wall) {
  return {.before = describeWallTime(wall), .isWarning = wall.totalChanged && wall.totalGain() > 0};
}

void writeChanges(JsonWriter &json, std::span<const Change> rows, bool isTimed) {
  const std::size_t size = rows.size();
  writeColumn(json, "label", size, [&](auto row) { return labelOf(rows[row].function); });
  const auto writeSide = [&](const std::string &letter, Cost Change::*side) {
    writeColumn(json, "calls" + letter, size, [&](auto row) { return (rows[row].*side).calls; });
    if (!isTimed)
      return;
    writeTimes(json, "total" + letter, size, 1, [&](auto row) { return (rows[row].*side).total; });
    writeTimes(json, "self" + letter, size, 1, [&](auto row) { return (rows[row].*side).self; });
  };
  writeSide("A", &Change::before);
  writeSide("B", &Change::after);
  const auto writeNoise = [&](const std::string &name, Noise Change::*noise) {
    writeColumn(json, name, size,
                [&](auto row) { return nanoseconds((rows[row].*noise).seconds); });
    writeColumn(json, name + "Kind", size,
                [&](auto row) { return static_cast<int>((rows[row].*noise).kind); });
  };
  writeNoise("totalNoise", &Change::totalNoise);
  writeNoise("selfNoise", &Change::selfNoise);
  writeColumn(json, "totalChanged", size, [&](auto row) { return rows[row].totalChanged; });
  writeColumn(json, "selfChanged", size, [&](auto row) { return rows[row].selfChanged; });
}

/// The calls on each path and below it, which stand in for time in a flame graph.
void writeAllCalls(JsonWriter &json, std::string_view name, const Comparison &comparison,
                   Cost Change::*side) {
  CallTree tree = comparison.tree;
  for (PathIndex path = 0; path < tree.size(); ++path)
    tree.metrics(path).calls = (comparison.byPath[path].*side).calls;
  const std::vector<double> weights = pathWeights(tree, Timing::Off);
  writeColumn(json, name, tree.size(), [&](auto path) { return weights[path]; });
}

} // namespace

void writeComparisonHtml(const ComparedRun &before, const ComparedRun &after,
                         const Comparison &comparison, const SummaryOptions &view,
                         std::ostream &out) {
  const bool isTimed =
      before.profile.run.timing != Timing::Off && after.profile.run.timing != Timing::Off;
  const std::uint32_t ranks = std::max(before.profile.totals.ranks, after.profile.totals.ranks);
  std::vector<std::string> facts{describe('A', before), describe('B', after)};
  if (!isTimed)
    facts.emplace_back("timing was off in a run, so only calls are compared");
  else if (ranks > 1)
    facts.emplace_back("times are means per rank; counts are sums");
  const CallTree &tree = comparison.tree;

  writePage(out, [&](JsonWriter &json) {
    json.field("title", fmt::format("{} → {}", before.file, after.file));
    json.field("comparison", true);
    json.startArray("noiseReasons");
    for (std::size_t kind = 0; kind < Noise::kindCount; ++kind)
      json.element(Noise::reason(static_cast<Noise::Kind>(kind)));
    json.endArray();
    json.field("timed", isTimed);
    writeHeader(json, facts, std::array{wallTimeFinding(comparison.wallTime)});
    writeLabels(json, comparison.functions,
                namesInTree(comparison.functions, tree, view.names, pageNameLimit));

    json.startObject("paths");
    writeColumn(json, "parent", tree.size(), [&](auto path) { return tree[path].parent; });
    writeChanges(json, comparison.byPath, isTimed);
    if (!isTimed) {
      writeAllCalls(json, "allCallsA", comparison, &Change::before);
      writeAllCalls(json, "allCallsB", comparison, &Change::after);
    }
    json.endObject();

    std::vector<Change> functions{comparison.byPath[rootPath]};
    functions.insert(functions.end(), comparison.byFunction.begin(), comparison.byFunction.end());
    json.startObject("functions");
    writeChanges(json, functions, isTimed);
    json.endObject();
  });
}

} // namespace tickwood
