#include "common/filter/filter.h"

#include "common/error.h"
#include "common/files.h"
#include "common/filter/matcher.h"
#include "common/filter/native_parser.h"
#include "common/paths.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

constexpr std::size_t maxFilterBytes = std::size_t{64} << 20;

bool startsFromNothing(const std::vector<Rule> &rules) {
  const auto first = std::ranges::find_if(rules, &Rule::selects);
  return first != rules.end() && first->kind == RuleKind::Include;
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
  for (const RuleMatch &match : rules->matcher.matches(subject)) {
    const Rule &rule = rules->parsed.rules[match.rule];
    if (rule.kind == RuleKind::Exclude) {
      selection = {.line = rule.line};
    } else if (rule.selects() && (!subject.isSystem || match.asksForSystem)) {
      selection.selected = true;
      selection.keepIfTrivial |= match.isExact || rule.kind == RuleKind::Always;
      selection.line = rule.line;
    }
  }
  return selection;
}

std::vector<std::string> Filter::warnings(bool hasLineTables) const {
  std::vector<std::string> messages = rules->parsed.warnings;
  const std::vector<Rule> &all = rules->parsed.rules;
  const auto fileRule = std::ranges::find_if(all, &Pattern::isFile, &Rule::pattern);
  if (!hasLineTables && fileRule != all.end())
    messages.push_back(fmt::format(
        "{}:{}: without line tables, 'file:' rules see only the file being compiled and not its "
        "headers; add -gline-tables-only, or compile with 'tickwood cc'",
        rules->path, fileRule->line));
  return messages;
}

} // namespace tickwood
