#include "common/filter/filter.h"

#include "common/filter/dialects.h"
#include "common/filter/matcher.h"
#include "common/filter/scopes.h"
#include "common/text/error.h"
#include "common/text/files.h"
#include "common/text/paths.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

/// What a series of selecting rules has made of a function so far.
struct Verdict {
  Selection selection;
  bool isAskedFor = false; ///< Even if it is a system function.
  bool isExcludedByName = false;

  void apply(const Rule &rule, const RuleMatch &match, bool isSystem) {
    if (rule.kind == RuleKind::Exclude) {
      *this = {.selection{.line = rule.line},
               .isExcludedByName = isExcludedByName || match.isExact};
      return;
    }
    selection.selected = true;
    if (isSystem && !match.asksForSystem)
      return;
    selection.keepIfTrivial |= match.isExact || rule.kind == RuleKind::Always;
    selection.line = rule.line;
    isAskedFor = true;
    isExcludedByName = false;
  }
};

void declare(const Rule &rule, const FilterSubject &subject, Declarations &declared) {
  switch (rule.kind) {
  case RuleKind::Stage:
    declared.stage = rule.label;
    break;
  case RuleKind::Class:
    declared.eventClass = rule.label;
    break;
  case RuleKind::Creates:
    declared.creates = rule.label;
    break;
  case RuleKind::Destroys:
    declared.destroys = rule.label;
    break;
  case RuleKind::Objects: {
    const auto lifetime = LifetimeFunction::of(subject.name, subject.symbol);
    const bool namesArguments = rule.pattern.text.find('<') != std::string::npos;
    (lifetime.destroys ? declared.destroys : declared.creates) =
        namesArguments ? lifetime.exactType : lifetime.type;
    break;
  }
  default:
    declared.hidden |= rule.kind == RuleKind::Hide;
    declared.yields |= rule.kind == RuleKind::Yields;
    declared.isMark |= rule.kind == RuleKind::Mark;
    declared.keepsArguments |= rule.kind == RuleKind::Args;
  }
}

} // namespace

struct Filter::Rules {
  Rules(ParsedFilter filter, std::string_view path)
      : path(path), parsed(std::move(filter)),
        matcher(parsed.rules, absolutePath("..", absolutePath(path))),
        declaresYields(std::ranges::count(parsed.rules, RuleKind::Yields, &Rule::kind) > 0) {}

  std::string path;
  ParsedFilter parsed;
  RuleMatcher matcher;
  bool declaresYields;
};

Filter::Filter() : rules(std::make_unique<Rules>(ParsedFilter{}, "/")) {}
Filter::Filter(Filter &&) noexcept = default;
Filter &Filter::operator=(Filter &&) noexcept = default;
Filter::~Filter() = default;

Filter Filter::parse(std::string_view text, std::string_view path) {
  Filter filter;
  filter.rules = std::make_unique<Rules>(parseFilter(text, path), path);
  return filter;
}

Filter Filter::load(const std::string &path) {
  return parse(readFile(path, "filter", maxFilterBytes), path);
}

Selection Filter::select(const FilterSubject &subject) const {
  const ParsedFilter &parsed = rules->parsed;
  std::vector<RuleMatch> matches = rules->matcher.matches(subject);
  std::ranges::sort(matches, {}, [&](const RuleMatch &match) {
    return std::pair(parsed.rules[match.rule].precedence, match.rule);
  });
  Verdict function{.selection{.selected = parsed.startsWithFunctions}};
  Verdict file{.selection{.selected = parsed.startsWithFiles}};
  unsigned declaredAt = 0;
  for (const RuleMatch &match : matches) {
    const Rule &rule = parsed.rules[match.rule];
    if (rule.kind == RuleKind::Yields)
      return {.line = rule.line};
    Verdict &verdict = parsed.judgesFilesApart && rule.pattern.isAboutFiles() ? file : function;
    if (rule.selects())
      verdict.apply(rule, match, subject.isSystem);
    else if (rule.needsHooks() && (!subject.isSystem || match.asksForSystem))
      declaredAt = rule.line;
  }
  if (declaredAt != 0 && !function.isExcludedByName)
    return {.selected = true, .keepIfTrivial = true, .line = declaredAt};
  if (!file.selection.selected)
    return file.selection;
  Selection selection = function.selection;
  if (selection.selected && selection.line == 0)
    selection.line = file.selection.line;
  selection.selected &= !subject.isSystem || function.isAskedFor || file.isAskedFor;
  return selection;
}

bool Filter::keeps(FilterSubject subject) const {
  subject.isSystem = false;
  return select(subject).selected;
}

Declarations Filter::declarations(const FilterSubject &subject) const {
  Declarations declared;
  for (const RuleMatch &match : rules->matcher.matches(subject))
    declare(rules->parsed.rules[match.rule], subject, declared);
  return declared;
}

bool Filter::declaresYields() const { return rules->declaresYields; }

std::size_t Filter::ruleCount() const { return rules->parsed.rules.size(); }

std::vector<std::uint32_t> Filter::matchingRules(const FilterSubject &subject) const {
  std::vector<std::uint32_t> indexes;
  for (const RuleMatch &match : rules->matcher.matches(subject))
    if (indexes.empty() || indexes.back() != match.rule)
      indexes.push_back(match.rule);
  return indexes;
}

std::vector<bool> Filter::rulesThatNeedNoMatch() const {
  std::vector<bool> exempt;
  exempt.reserve(ruleCount());
  for (const Rule &rule : rules->parsed.rules)
    exempt.push_back(rule.kind == RuleKind::Yields);
  return exempt;
}

unsigned Filter::lineOfRule(std::uint32_t index) const { return rules->parsed.rules[index].line; }

std::string Filter::describeRule(std::uint32_t index) const {
  const Rule &rule = rules->parsed.rules[index];
  return fmt::format("{}:{}: {}", rules->path, rule.line, spellRule(rule));
}

std::vector<std::string> Filter::warnings(bool hasLineTables) const {
  std::vector<std::string> messages = rules->parsed.warnings;
  const std::vector<Rule> &all = rules->parsed.rules;
  const auto fileRule = std::ranges::find_if(all, &Pattern::isAboutFiles, &Rule::pattern);
  if (!hasLineTables && fileRule != all.end())
    messages.push_back(fmt::format(
        "{}:{}: without line tables, 'file:' rules see only the file being compiled and not its "
        "headers; add -gline-tables-only, or compile with 'tickwood cc'",
        rules->path, fileRule->line));
  return messages;
}

} // namespace tickwood
