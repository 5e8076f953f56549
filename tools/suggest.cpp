#include "tools/suggest.h"

#include "common/analysis/display_names.h"
#include "common/analysis/findings.h"
#include "common/analysis/text_table.h"
#include "common/text/text.h"
#include "tools/output.h"
#include "tools/profile_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tickwood {
namespace {

// A function goes if measuring it costs more than both of these.
constexpr double shareOfItself = 0.02;
constexpr double shareOfRun = 0.001;

constexpr std::size_t commentColumn = 40;

/// Unquoted, `operator*` would exclude the other operators too.
std::string patternFor(const std::string &name) {
  return name.find_first_of("*?") == std::string::npos ? name : '"' + name + '"';
}

} // namespace

std::string suggestFilter(const Profile &profile) {
  const Totals &totals = profile.totals;
  const std::vector<PathTimes> times = pathTimes(totals.tree);
  const double whole =
      profile.run.timing == Timing::Off ? totals.wallTime.sum : times[rootPath].total.seconds;
  const std::vector<FunctionStatistics> functions = functionStatistics(totals.tree, times);
  const double cost = measuringCost(profile, functions);
  // Counting an inlined call can be nearly free, and no filter saves more than the run's overhead.
  const double discount = std::min(1.0, ratio(cost, costOfCalls(functions, profile.run)));
  const auto costOf = [&](const FunctionStatistics &statistics) {
    return discount * measuringCost(statistics, profile.run);
  };
  const auto describe = [&](double seconds) {
    return fmt::format("{} ({}%)", formatSeconds(perRank(seconds, totals)),
                       formatShare(seconds, std::max(seconds, whole)));
  };

  double saving = 0;
  std::vector<FunctionStatistics> costly;
  for (const FunctionStatistics &statistics : functions) {
    const Function &function = profile.functions[statistics.function];
    if (function.kind == FunctionKind::Function && function.stage.empty() &&
        statistics.calls > totals.threads &&
        costOf(statistics) >
            std::max(shareOfItself * statistics.total.seconds, shareOfRun * whole)) {
      saving += costOf(statistics);
      costly.push_back(statistics);
    }
  }
  std::ranges::sort(costly, std::greater{}, costOf);

  std::string text =
      fmt::format("# Suggested by Tickwood for: {}\n# Measuring cost an estimated {}{}.\n",
                  elide(printable(profile.run.command), 200), cost > 0 ? describe(cost) : "0 s",
                  totals.ranks > 1 ? " per rank" : "");
  if (costly.empty())
    return text + "# No function costs enough to be worth leaving out.\n";
  text += fmt::format(
      "# These rules should save {}. The time of what they exclude goes to its callers.\n"
      "# Build with them: tickwood cc --filter FILE. If you have a filter, add them at its end.\n",
      describe(saving));

  std::vector<FunctionIndex> chosen(costly.size());
  std::ranges::transform(costly, chosen.begin(), &FunctionStatistics::function);
  std::vector<FunctionIndex> all(profile.functions.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<std::string> names =
      displayNames(profile.functions, chosen, all, unlimitedName);
  for (std::size_t index = 0; index < costly.size(); ++index)
    text += fmt::format("exclude {:{}} # {}, saves {}\n", patternFor(names[index]), commentColumn,
                        counted(costly[index].calls, "call"), describe(costOf(costly[index])));
  return text;
}

void runSuggest(const SuggestOptions &options) {
  const std::string path = profileOrNewest(options.file);
  requireOtherFile(options.output, path);
  const std::string filter = suggestFilter(loadProfile(path));
  writeOutput(options.output, [&](std::ostream &out) { out << filter; });
}

} // namespace tickwood
