#include "common/filter/filter.h"

#include "common/error.h"
#include "common/files.h"
#include "common/filter/matcher.h"
#include "common/filter/native_parser.h"
#include "common/filter/scopes.h"
#include "common/paths.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

bool startsFromNothing(const std::vector<Rule> &rules) {
  const auto first = std::ranges::find_if(rules, &Rule::selects);
  return first != rules.end() && first->kind == RuleKind::Include;
}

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
    declared.isMark |= rule.kind == RuleKind::Mark;
    declared.keepsArguments |= rule.kind == RuleKind::Args;
  }
}

} // namespace

struct Filter::Rules {
  Rules(ParsedFilter filter, std::string_view path)
      : path(path), parsed(std::move(filter)),
        matcher(parsed.rules, absolutePath("..", absolutePath(path))),
        selectsByDefault(!startsFromNothing(parsed.rules)) {}

  std::string path;
  ParsedFilter parsed;
  RuleMatcher matcher;
  bool selectsByDefault;
};

Filter::Filter() : rules(std::make_unique<Rules>(ParsedFilter{}, "/")) {}
Filter::Filter(Filter &&) noexcept = default;
Filter &Filter::operator=(Filter &&) noexcept = default;
Filter::~Filter() = default;

Filter Filter::parse(std::string_view text, std::string_view path) {
  Filter filter;
  filter.rules = std::make_unique<Rules>(parseNativeFilter(text, path), path);
  return filter;
}

Filter Filter::load(const std::string &path) {
  return parse(readFile(path, "filter", maxFilterBytes), path);
}

Selection Filter::select(const FilterSubject &subject) const {
  Selection selection{.selected = rules->selectsByDefault && !subject.isSystem};
  unsigned declaredAt = 0;
  bool isExcludedByName = false;
  for (const RuleMatch &match : rules->matcher.matches(subject)) {
    const Rule &rule = rules->parsed.rules[match.rule];
    if (rule.kind == RuleKind::Exclude) {
      selection = {.line = rule.line};
      isExcludedByName |= match.isExact;
    } else if (subject.isSystem && !match.asksForSystem) {
      continue;
    } else if (rule.selects()) {
      selection.selected = true;
      selection.keepIfTrivial |= match.isExact || rule.kind == RuleKind::Always;
      selection.line = rule.line;
      isExcludedByName = false;
    } else if (rule.needsHooks()) {
      declaredAt = rule.line;
    }
  }
  if (declaredAt != 0 && !isExcludedByName)
    return {.selected = true, .keepIfTrivial = true, .line = declaredAt};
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

std::size_t Filter::ruleCount() const { return rules->parsed.rules.size(); }

std::vector<std::uint32_t> Filter::matchingRules(const FilterSubject &subject) const {
  std::vector<std::uint32_t> indexes;
  for (const RuleMatch &match : rules->matcher.matches(subject))
    if (indexes.empty() || indexes.back() != match.rule)
      indexes.push_back(match.rule);
  return indexes;
}

std::string Filter::describeRule(std::uint32_t index) const {
  const Rule &rule = rules->parsed.rules[index];
  return fmt::format("{}:{}: {}", rules->path, rule.line, spellRule(rule));
}

std::vector<std::string> Filter::warnings(bool hasLineTables) const {
  std::vector<std::string> messages = rules->parsed.warnings;
  const std::vector<Rule> &all = rules->parsed.rules;
  const auto fileRule =
      std::ranges::find(all, Target::File, [](const Rule &rule) { return rule.pattern.target; });
  if (!hasLineTables && fileRule != all.end())
    messages.push_back(fmt::format(
        "{}:{}: without line tables, 'file:' rules see only the file being compiled and not its "
        "headers; add -gline-tables-only, or compile with 'tickwood cc'",
        rules->path, fileRule->line));
  return messages;
}

} // namespace tickwood
