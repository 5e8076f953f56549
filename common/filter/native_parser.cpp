#include "common/filter/dialects.h"

#include "common/filter/lines.h"
#include "common/text/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace tickwood {
namespace {

/// In the order of RuleKind.
constexpr std::array<std::string_view, 10> keywords{
    "include", "always", "exclude", "hide", "yields", "class", "stage", "mark", "args", "objects"};
/// In the order of Target.
constexpr std::array<std::string_view, 8> prefixes{"", "file:", "class:", "",
                                                   "", "",      "file:",  "file:"};

std::string withSingleSpaces(std::string_view text) {
  const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == noBreakSpace.front(); };
  std::string result;
  while (!text.empty()) {
    const std::size_t length = std::find_if(text.begin() + 1, text.end(), isBlank) - text.begin();
    result += text.substr(0, length);
    const std::string_view rest = text.substr(length);
    text = trimmed(rest);
    if (!text.empty() && text.begin() != rest.begin())
      result += ' ';
  }
  return result;
}

class NativeParser {
public:
  NativeParser(std::string_view text, std::string_view path) : lines(text, path) {
    parsed.rules.reserve(expectedRules(text));
  }

  ParsedFilter run() && {
    while (lines.next())
      if (!lines.line().empty() && !lines.line().starts_with('#'))
        parseRule(lines.line());
    const auto first = std::ranges::find_if(parsed.rules, &Rule::selects);
    parsed.startsWithFunctions = first == parsed.rules.end() || first->kind != RuleKind::Include;
    return std::move(parsed);
  }

private:
  void parseRule(std::string_view text) {
    const std::string_view word{text.begin(), std::ranges::find_if_not(text, isAlphanumeric)};
    const std::string_view afterWord = text.substr(word.size());
    std::string_view rest = trimmed(afterWord);
    const auto *keyword = std::ranges::find(keywords, lowerCase(word));
    const bool standsAlone = rest.size() < afterWord.size() || withoutComment(rest).empty();
    if (keyword == keywords.end() || !standsAlone)
      lines.fail(fmt::format("unknown rule '{}'; a line starts with one of: {}",
                             excerpt(text.substr(0, text.find_first_of(" \t"))),
                             fmt::join(keywords, ", ")));

    Rule rule{.kind = static_cast<RuleKind>(keyword - keywords.begin()), .line = lines.number()};
    if (rule.kind == RuleKind::Objects && withoutComment(rest).find('=') != notFound) {
      rule.label = takeLabel(rest, *keyword);
      addLifetimeFunctions(std::move(rule), withSingleSpaces(withoutComment(rest)));
      return;
    }
    if (rule.kind == RuleKind::Stage || rule.kind == RuleKind::Class)
      rule.label = takeLabel(rest, *keyword);
    rule.pattern = parsePattern(rest);
    if (rule.pattern.text.empty())
      lines.fail(fmt::format("'{}' needs a pattern, such as {}", *keyword,
                             rule.pattern.target == Target::File ? "file:src/*" : "solver::*"));
    if (rule.kind == RuleKind::Class && rule.pattern.target == Target::Class)
      lines.fail("a class is made of functions or files, not of other classes");
    if (rule.kind == RuleKind::Yields && rule.pattern.target != Target::Name)
      lines.fail("'yields' takes the name of a function, without 'file:' or 'class:'");
    if (rule.kind == RuleKind::Objects) {
      if (rule.pattern.target != Target::Name)
        lines.fail("'objects' takes the name of a type, without 'file:' or 'class:'");
      rule.pattern.target = Target::Type;
    }
    warnOfList(rule.pattern);
    parsed.rules.push_back(std::move(rule));
  }

  void addLifetimeFunctions(Rule rule, std::string_view patterns) {
    if (std::ranges::count(patterns, ' ') != 1)
      lines.fail("expected two patterns; write 'objects TYPE = CREATE_FUNCTION DESTROY_FUNCTION'");
    const std::size_t space = patterns.find(' ');
    rule.kind = RuleKind::Creates;
    rule.pattern = parsePattern(patterns.substr(0, space));
    parsed.rules.push_back(rule);
    rule.kind = RuleKind::Destroys;
    rule.pattern = parsePattern(patterns.substr(space + 1));
    parsed.rules.push_back(std::move(rule));
  }

  std::string takeLabel(std::string_view &text, std::string_view keyword) const {
    const std::size_t equals = withoutComment(text).find('=');
    std::string_view label = trimmed(text.substr(0, equals));
    if (label.size() >= 2 && label.starts_with('"') && label.ends_with('"'))
      label = label.substr(1, label.size() - 2);
    if (equals == notFound || label.empty())
      lines.fail(fmt::format("'{0}' needs a name; write '{0} NAME = PATTERN'", keyword));
    text = trimmed(text.substr(equals + 1));
    return withSingleSpaces(label);
  }

  [[nodiscard]] Pattern parsePattern(std::string_view text) const {
    Target target = Target::Name;
    for (const Target other : {Target::File, Target::Class})
      // `file::open` is a function.
      if (const std::string_view prefix = prefixes[static_cast<std::size_t>(other)];
          lowerCase(text.substr(0, prefix.size())) == prefix &&
          !text.substr(prefix.size()).starts_with(':')) {
        target = other;
        text = trimmed(text.substr(prefix.size()));
        break;
      }
    if (text.starts_with("“"))
      lines.fail("the pattern is in typographic quotes; use plain ones (\")");
    if (text.starts_with('"'))
      return {.text = std::string(unquoted(text)), .target = target, .isLiteral = true};
    return {.text = withSingleSpaces(withoutComment(text)), .target = target};
  }

  /// The closing quote is the one that ends the rule, so `"operator"" _km"` needs no escapes.
  [[nodiscard]] std::string_view unquoted(std::string_view text) const {
    for (std::size_t end = text.find('"', 1); end != notFound; end = text.find('"', end + 1))
      if (const std::string_view after = trimmed(text.substr(end + 1));
          after.empty() || after.starts_with('#'))
        return text.substr(1, end - 1);
    lines.fail(text.find('"', 1) == notFound
                   ? "the closing quote is missing"
                   : "text follows the closing quote; write one pattern a line");
  }

  /// Only signatures, templates and operators hold spaces, so `include f g` matches nothing.
  void warnOfList(const Pattern &pattern) {
    const std::string &text = pattern.text;
    if (!pattern.isLiteral && pattern.target == Target::Name && text.find(' ') != notFound &&
        text.find_first_of("(<[") == notFound && text.find("operator") == notFound)
      parsed.warnings.push_back(lines.message(fmt::format(
          "'{}' is read as one pattern; if it is several, give each its own rule", excerpt(text))));
  }

  FilterLines lines;
  ParsedFilter parsed;
};

} // namespace

ParsedFilter parseNativeFilter(std::string_view text, std::string_view path) {
  return NativeParser(text, path).run();
}

std::string spellRule(const Rule &rule) {
  const Pattern &pattern = rule.pattern;
  if (pattern.target >= Target::Signature && !rule.label.empty())
    return rule.label;
  return fmt::format(
      "{0} {1}{2}{3}{4}{5}{6}{5}{7}",
      keywords[static_cast<std::size_t>(std::min(rule.kind, RuleKind::Objects))], rule.label,
      rule.label.empty() ? "" : " = ", rule.kind == RuleKind::Destroys ? "... " : "",
      prefixes[static_cast<std::size_t>(pattern.target)], pattern.isLiteral ? "\"" : "",
      pattern.text, rule.kind == RuleKind::Creates ? " ..." : "");
}

} // namespace tickwood
