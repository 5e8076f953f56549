#include "tools/report/why.h"

#include "common/analysis/causes.h"
#include "common/analysis/display_names.h"
#include "common/analysis/narrowing.h"
#include "common/analysis/queries.h"
#include "common/analysis/text_table.h"
#include "common/text/name_forms.h"
#include "common/text/text.h"
#include "tools/function_search.h"

#include <fmt/format.h>

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <set>

namespace tickwood {
namespace {

constexpr std::size_t maxExplained = 20;
constexpr std::size_t nameLimit = 80;

/// Whether the C or maths library defines it.
bool isInCLibrary(std::string_view name) {
  if (name.starts_with("std::"))
    name.remove_prefix(std::string_view("std::").size());
  void *library = dlopen(LIBM_SO, RTLD_LAZY);
  return library != nullptr && dlsym(library, std::string(name).c_str()) != nullptr;
}

std::string explainUnknown(const std::string &name) {
  if (isInCLibrary(name))
    return fmt::format(
        "{} was not compiled in. The C library has a function of this name, and no filter can add\n"
        "hooks to a library that is already built. Its time is part of its callers' self time. To\n"
        "count its calls, call it through a function of your own, marked noinline.\n"
        "If you mean a function of your own, its file was not compiled with Tickwood, or the "
        "filter\n"
        "does not select it.\n",
        printable(name));
  return fmt::format(
      "{0} was not compiled in. One of these holds:\n"
      "  - Its file or library was not compiled with Tickwood. No filter can add it then, and its\n"
      "    time is part of its callers' self time. Rebuild that code with tickwood cc.\n"
      "  - Its library was never loaded, or nothing uses it and the compiler dropped it.\n"
      "  - Its body was compiled with Tickwood, but the filter does not select it. An inline\n"
      "    function or template from a system header needs its own rule:\n"
      "      include {0}\n"
      "  - It is spelt otherwise. To search: tickwood report --why '*PART*'\n",
      printable(name));
}

/// What samples found in a symbol of this name, outside instrumented code. Empty if nothing.
std::string explainOutside(const Profile &profile, const std::string &name) {
  std::vector<Cause> spots;
  for (const CallPath &path : profile.totals.tree.paths())
    addSpots(spots, profile, path.metrics);
  std::string text;
  for (const auto &[symbol, self] : byOutsideSymbol(spots))
    if (symbol->outside == name)
      text += fmt::format("Samples found about {} in {}.\n", formatSeconds(self.seconds),
                          describeOutside(*symbol));
  return text.empty() ? "" : text + "For the lines that call it: tickwood report --format lines\n";
}

/// A profile does not say which functions are inline, but those of C and Fortran, and those that
/// are local to a file, have only one copy.
bool mayHaveOtherCopies(const Function &function) {
  const std::string_view symbol = function.symbol;
  const bool isLocal = symbol.starts_with("_ZL") || symbol.find("_GLOBAL__N") != notFound ||
                       symbol.find("$_") != notFound;
  return symbol.starts_with("_Z") && !isLocal && function.kind == FunctionKind::Function;
}

std::string explainUncalled(const Function &function) {
  if (!mayHaveOtherCopies(function))
    return "  It was compiled in, but never called in this run.\n";
  return "  It was compiled in, but no call was counted. Either it was never called or, if it is "
         "inline\n"
         "  or a template, the linker chose the uninstrumented copy from a file that was compiled\n"
         "  without Tickwood. In that case compile every file that uses it with tickwood cc, or "
         "put\n"
         "  those that are first on the link line.\n";
}

std::string explainKnown(const Function &function, const std::string &name,
                         const FunctionStatistics &statistics, const Profile &profile) {
  std::string text = name;
  if (!function.file.empty())
    text += fmt::format(" ({}{})", printable(function.file),
                        function.line > 0 ? fmt::format(":{}", function.line) : "");
  text += '\n';
  const std::string time = fmt::format("{}{} in all", statistics.total.estimated ? "about " : "",
                                       formatSeconds(statistics.total.seconds));
  if (statistics.calls > 0)
    text += fmt::format(
        "  It is in the profile, with {}{}. {}\n", counted(statistics.calls, "call"),
        profile.run.timing != Timing::Off ? " taking " + time : "",
        isLeftOut(function) ? "A hide rule leaves it out of reports."
                            : "The summary leaves out small rows; --format json has all.");
  else if (statistics.total.seconds > 0)
    text +=
        fmt::format("  It is in the profile, taking {}, but its calls were not counted.\n", time);
  else if (!function.folded)
    text += explainUncalled(function);
  if (function.folded)
    text += fmt::format(
        "  It is trivial (small and without loops), so {} folded into its callers{}.\n"
        "  To count every call, add this to the filter and rebuild:\n"
        "      always {}\n",
        function.hooked ? "in some files it was" : "it was",
        statistics.calls == 0 && statistics.total.seconds > 0 ? "" : ", which hold its time", name);
  return text;
}

/// The record of a folded function may lack its template arguments. Such records all read alike, so
/// one stands for the others.
std::vector<FunctionIndex> findDistinct(const FunctionTable &functions, const std::string &name) {
  std::vector<FunctionIndex> found = findFunctions(functions, name);
  if (found.empty()) {
    found = findFunctions(functions, shortName(name));
    std::erase_if(found, [&](FunctionIndex index) { return functions[index].hooked; });
  }
  std::set<std::tuple<std::string_view, std::string_view, std::uint32_t>> seen;
  std::erase_if(found, [&](FunctionIndex index) {
    const Function &function = functions[index];
    return !function.hooked && !seen.emplace(function.symbol, function.file, function.line).second;
  });
  return found;
}

} // namespace

std::string explainFunction(const Profile &profile, const std::string &name) {
  std::vector<FunctionIndex> found = findDistinct(profile.functions, name);
  if (found.empty())
    return explainUnknown(name) + explainOutside(profile, name);
  const std::size_t matchCount = found.size();
  found.resize(std::min(matchCount, maxExplained));

  const CallTree &tree = profile.totals.tree;
  std::vector<FunctionStatistics> statistics(profile.functions.size());
  for (const FunctionStatistics &called : functionStatistics(tree, pathTimes(tree)))
    statistics[called.function] = called;
  std::vector<FunctionIndex> rivals;
  for (FunctionIndex index = 0; index < profile.functions.size(); ++index)
    if (profile.functions[index].hooked)
      rivals.push_back(index);
  const std::vector<std::string> names = displayNames(profile.functions, found, rivals, nameLimit);

  std::string text;
  for (std::size_t index = 0; index < found.size(); ++index)
    text += explainKnown(profile.functions[found[index]], names[index], statistics[found[index]],
                         profile);
  if (matchCount > found.size())
    text += fmt::format("{} more match; narrow the name to see them.\n", matchCount - found.size());
  return text;
}

} // namespace tickwood
