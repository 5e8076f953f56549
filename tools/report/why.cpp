#include "tools/report/why.h"

#include "common/analysis/display_names.h"
#include "common/analysis/queries.h"
#include "common/analysis/text_table.h"
#include "common/text/text.h"
#include "tools/function_search.h"

#include <fmt/format.h>

#include <numeric>

namespace tickwood {
namespace {

constexpr std::size_t maxExplained = 20;
constexpr std::size_t nameLimit = 80;

std::string explainUnknown(const std::string &name) {
  return fmt::format(
      "{0} was not compiled in. One of these holds:\n"
      "  - Its file was not compiled with Tickwood, or its library was never loaded.\n"
      "  - The filter does not select it. A function from a system header needs its own rule:\n"
      "      include {0}\n"
      "  - Nothing uses it, so the compiler dropped it.\n"
      "  - It is spelt otherwise. To search: tickwood report --why '*PART*'\n",
      printable(name));
}

std::string explainKnown(const Function &function, const std::string &name,
                         const FunctionStatistics &statistics, const Profile &profile) {
  std::string text = name;
  if (!function.file.empty())
    text += fmt::format(" ({}{})", printable(function.file),
                        function.line > 0 ? fmt::format(":{}", function.line) : "");
  text += '\n';
  if (statistics.calls > 0) {
    text += "  It is in the profile, with " + counted(statistics.calls, "call");
    if (profile.run.timing != Timing::Off)
      text += fmt::format(" taking {}{} in all", statistics.total.estimated ? "about " : "",
                          formatSeconds(statistics.total.seconds));
    text += ". The summary leaves out small rows; --format json has all.\n";
  } else if (!function.folded) {
    text += "  It was compiled in, but never called in this run.\n";
  }
  if (function.folded)
    text += fmt::format("  It is trivial (small and without loops), so {} folded into its callers, "
                        "which hold its time.\n"
                        "  To count every call, add this to the filter and rebuild:\n"
                        "      always {}\n",
                        function.hooked ? "in some files it was" : "it was", name);
  return text;
}

} // namespace

std::string explainFunction(const Profile &profile, const std::string &name) {
  std::vector<FunctionIndex> found = findFunctions(profile.functions, name);
  if (found.empty())
    return explainUnknown(name);
  const std::size_t matchCount = found.size();
  found.resize(std::min(matchCount, maxExplained));

  const CallTree &tree = profile.totals.tree;
  std::vector<FunctionStatistics> statistics(profile.functions.size());
  for (const FunctionStatistics &called : functionStatistics(tree, pathTimes(tree)))
    statistics[called.function] = called;
  std::vector<FunctionIndex> all(profile.functions.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<std::string> names = displayNames(profile.functions, found, all, nameLimit);

  std::string text;
  for (std::size_t index = 0; index < found.size(); ++index)
    text += explainKnown(profile.functions[found[index]], names[index], statistics[found[index]],
                         profile);
  if (matchCount > found.size())
    text += fmt::format("{} more match; narrow the name to see them.\n", matchCount - found.size());
  return text;
}

} // namespace tickwood
