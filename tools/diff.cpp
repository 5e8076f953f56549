#include "tools/diff.h"

#include "common/analysis/text_table.h"
#include "common/text/text.h"
#include "tools/html/html.h"
#include "tools/output.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace tickwood {
namespace {

constexpr double majorShare = 0.05; ///< Smaller functions vary too much to fail a build.
constexpr std::size_t nameLimit = 60;
constexpr std::size_t maxShownCallers = 4;

std::string signedSeconds(double seconds) {
  return (seconds < 0 ? "-" : "+") + formatSeconds(std::abs(seconds));
}

class DiffText {
public:
  DiffText(const Comparison &comparison, const View &view, bool isTimed)
      : comparison(comparison), view(view), isTimed(isTimed),
        names(namesInTree(comparison.functions, comparison.tree, view.names, nameLimit)) {}

  [[nodiscard]] std::string functionTable() const {
    return table("function", comparison.byFunction,
                 [&](const Change &change) { return names[change.function]; });
  }

  [[nodiscard]] std::string pathTable() const {
    return table("call path", std::span(comparison.byPath).subspan(1), [&](const Change &change) {
      return pathName(&change - comparison.byPath.data());
    });
  }

private:
  [[nodiscard]] std::string pathName(PathIndex path) const {
    const CallTree &tree = comparison.tree;
    std::string name = names[tree[path].function];
    for (std::size_t shown = 0; (path = tree[path].parent) != rootPath; ++shown) {
      if (shown == maxShownCallers)
        return "... > " + name;
      name.insert(0, names[tree[path].function] + " > ");
    }
    return name;
  }

  [[nodiscard]] double gainOf(const Change &change) const {
    return isTimed
               ? change.selfGain()
               : static_cast<double>(change.after.calls) - static_cast<double>(change.before.calls);
  }

  [[nodiscard]] TextTable::Row rowOf(const Change &change, std::string name) const {
    const auto &[before, after] = std::tie(change.before, change.after);
    TextTable::Row row(5);
    if (isTimed)
      row = {signedSeconds(change.selfGain()),
             after.calls == 0 && after.self.seconds == 0
                 ? "gone"
                 : formatChange(before.self.seconds, after.self.seconds),
             formatTime(before.self), formatTime(after.self),
             change.totalChanged ? signedSeconds(change.totalGain()) : ""};
    append(row, {fmt::to_string(before.calls), fmt::to_string(after.calls), std::move(name)});
    return row;
  }

  [[nodiscard]] std::string table(const std::string &noun, std::span<const Change> changes,
                                  auto nameOf) const {
    std::vector<const Change *> shown;
    for (const Change &change : changes)
      if (isTimed ? change.selfChanged : gainOf(change) != 0)
        shown.push_back(&change);
    if (shown.empty())
      return fmt::format("\nNo {} changed{}.\n", noun, isTimed ? " by more than noise" : "");
    // The largest changes either way are kept, and then the slower come first.
    std::ranges::sort(shown, std::greater{},
                      [&](const Change *change) { return std::abs(gainOf(*change)); });
    const std::size_t leftOut = shown.size() - std::min(shown.size(), view.topFunctions);
    shown.resize(shown.size() - leftOut);
    std::ranges::sort(shown, std::greater{}, [&](const Change *change) { return gainOf(*change); });

    TextTable rows({"change", "%", "self A", "self B", "with callees", "calls A", "calls B", noun});
    for (const Change *change : shown)
      rows.add(rowOf(*change, nameOf(*change)), gainOf(*change) > 0 ? Ink::Red : Ink::Green);
    return heading(fmt::format("Change in {}, by {}", isTimed ? "self time" : "calls", noun),
                   view.colour) +
           rows.format(view.colour) +
           (leftOut > 0 ? fmt::format("  and {}; see --top\n", counted(leftOut, "smaller change"))
                        : "");
  }

  const Comparison &comparison;
  const View &view;
  bool isTimed;
  std::vector<std::string> names;
};

std::string describeRun(char letter, const std::string &file, const Profile &profile) {
  return fmt::format("{}: {}, {}, {}\n", letter, printable(file),
                     counted(profile.totals.ranks, "rank"),
                     elide(printable(profile.run.command), nameLimit));
}

} // namespace

std::string formatComparison(const Profile &before, const Profile &after,
                             const Comparison &comparison, const DiffOptions &options) {
  const bool isTimed = before.run.timing != Timing::Off && after.run.timing != Timing::Off;
  std::string text =
      describeRun('A', options.before, before) + describeRun('B', options.after, after);
  text += describeWallTime(comparison.wallTime) + '\n';
  if (!isTimed)
    text += "Timing was off in a run, so only calls are compared.\n";
  else if (std::max(before.totals.ranks, after.totals.ranks) > 1)
    text += "Times are means per rank; calls are summed over ranks.\n";
  const DiffText tables(comparison, options.view, isTimed);
  if (options.rows != Rows::Paths)
    text += tables.functionTable();
  if (options.rows != Rows::Functions)
    text += tables.pathTable();
  return text;
}

std::optional<std::string> findRegression(const Comparison &comparison, double percent) {
  const auto isPast = [&](const Change &change) {
    const double before = change.before.wall.seconds;
    return change.wallChanged && before > 0 &&
           change.after.wall.seconds - before > before * percent / 100;
  };
  const auto describe = [&](std::string_view what, const Change &change) {
    const std::string growth = formatChange(change.before.wall.seconds, change.after.wall.seconds);
    return fmt::format("{} is slower by {}, which is above the limit of {}%", what,
                       growth.substr(growth.starts_with('+') ? 1 : 0), percent);
  };
  if (isPast(comparison.wallTime))
    return describe("the run", comparison.wallTime);
  const double major = majorShare * comparison.wallTime.after.wall.seconds;
  for (const Change &change : comparison.byFunction)
    if (isPast(change) && change.after.wall.seconds >= major)
      return describe(printable(comparison.functions[change.function].name), change);
  return std::nullopt;
}

bool runDiff(DiffOptions options) {
  const Profile before = loadShownProfile(options.before, options.output);
  const Profile after = loadShownProfile(options.after, options.output);
  const Comparison comparison = compareProfiles(before, after);
  fitToTerminal(options.view, options.output);
  writeOutput(options.output, [&](std::ostream &out) {
    if (options.format == "html")
      writeComparisonHtml({options.before, before}, {options.after, after}, comparison,
                          options.view, out);
    else
      out << formatComparison(before, after, comparison, options);
  });

  const std::optional<std::string> regression =
      options.failAbove ? findRegression(comparison, *options.failAbove) : std::nullopt;
  if (regression)
    std::cerr << "tickwood: " << *regression << '\n';
  return !regression;
}

} // namespace tickwood
