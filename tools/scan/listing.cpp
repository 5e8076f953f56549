#include "tools/scan/listing.h"

#include "common/filter/scopes.h"
#include "common/text/name_forms.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tickwood {
namespace {

FilterSubject subjectOf(const Identity &identity) {
  const Function &function = identity.function;
  return {.name = function.name,
          .signature = function.signature,
          .symbol = function.symbol,
          .file = function.file,
          .isSystem = identity.isSystem};
}

/// From the working directory, if it is below that.
std::string shortPath(std::string_view path) {
  static const std::string here = absolutePath(".") + '/';
  return printable(path.starts_with(here) ? path.substr(here.size()) : path);
}

std::string placeOf(const Function &function) {
  return fmt::format("{}:{}", shortPath(function.file), function.line);
}

std::string reasonFor(const Selection &selection, const Identity &identity, const Filter &filter) {
  std::string reason = selection.selected  ? "by default"
                       : identity.isSystem ? "no rule asks for this system function"
                                           : "no rule includes it";
  for (const std::uint32_t rule : filter.matchingRules(subjectOf(identity)))
    if (filter.lineOfRule(rule) == selection.line)
      reason = printable(filter.describeRule(rule));
  return reason;
}

const char *verdictOf(const Selection &selection) {
  return selection.selected ? "selected" : "excluded";
}

bool holdsOthersCode(const std::string &directory) {
  const std::string path = '/' + directory + '/';
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"/third_party/", "/thirdparty/", "/3rdparty/",
                                              "/external/", "/extern/", "/vendor/", "/_deps/"},
      [&](std::string_view part) { return path.find(part) != std::string::npos; });
}

} // namespace

void listFunctions(std::span<const Identity> functions, const Filter &filter) {
  std::vector<bool> isAlive = filter.rulesThatNeedNoMatch();
  std::size_t selected = 0;
  std::size_t listed = 0;
  for (const Identity &identity : functions) {
    for (const std::uint32_t rule : filter.matchingRules(subjectOf(identity)))
      isAlive[rule] = true;
    const Selection selection = filter.select(subjectOf(identity));
    if (identity.isSystem && !selection.selected)
      continue;
    ++listed;
    selected += selection.selected ? 1 : 0;
    const Function &function = identity.function;
    fmt::print("{}: {} {}{}  # {}\n", placeOf(function), verdictOf(selection),
               shortName(function.name, TemplateArguments::Keep),
               shortParameters(function.name, function.signature, TemplateArguments::Drop),
               reasonFor(selection, identity, filter));
  }
  fmt::print("\n{} of {} functions are selected; {} system functions are left out.\n", selected,
             listed, functions.size() - listed);
  for (std::uint32_t rule = 0; rule < isAlive.size(); ++rule)
    if (!isAlive[rule])
      fmt::print("Matches nothing: {}\n", printable(filter.describeRule(rule)));
}

bool explainName(std::span<const Identity> functions, const Filter &filter,
                 const std::string &name) {
  const Filter search = Filter::parse(fmt::format("include {0}\ninclude *::{0}", name), "--why");
  bool isFound = false;
  for (const Identity &identity : functions) {
    const FilterSubject subject = subjectOf(identity);
    if (search.matchingRules(subject).empty())
      continue;
    isFound = true;
    const Selection selection = filter.select(subject);
    fmt::print("{}\n  defined at {}, as {}\n", printable(subject.signature),
               placeOf(identity.function), printable(subject.symbol));
    for (const std::uint32_t rule : filter.matchingRules(subject))
      fmt::print("  matches {}\n", printable(filter.describeRule(rule)));
    fmt::print("  {}: {}\n", verdictOf(selection), reasonFor(selection, identity, filter));
    if (selection.selected && !selection.keepIfTrivial)
      fmt::print("  If it is trivial, it is folded into its callers.\n");
  }
  return isFound;
}

void printStarterFilter(std::span<const Identity> functions) {
  std::map<std::string, std::size_t> directories;
  std::map<std::string, std::size_t> classes;
  for (const Identity &identity : functions) {
    if (identity.isSystem)
      continue;
    const std::string path = shortPath(identity.function.file);
    const std::string directory = path.substr(0, path.rfind('/'));
    ++directories[directory];
    if (std::string name = defaultClass(identity.function.name);
        !name.empty() && !holdsOthersCode(directory))
      ++classes[std::move(name)];
  }
  fmt::print("# The last matching rule wins. Remove a '#' to leave functions out; the numbers say "
             "how many.\ninclude *\n\n");
  for (const auto &[directory, count] : directories)
    fmt::print("{}exclude file:\"{}\"  # {}\n", holdsOthersCode(directory) ? "" : "# ", directory,
               count);
  fmt::print("\n");
  for (const auto &[name, count] : classes)
    fmt::print("# exclude class:\"{}\"  # {}\n", name, count);
}

} // namespace tickwood
