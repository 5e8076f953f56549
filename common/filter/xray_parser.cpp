#include "common/filter/dialects.h"
#include "common/filter/glob.h"
#include "common/filter/lines.h"

#include "common/text/text.h"

#include <fmt/format.h>

namespace tickwood {
namespace {

class XrayParser {
public:
  XrayParser(std::string_view text, std::string_view path) : lines(text, path) {
    parsed.rules.reserve(expectedRules(text));
  }

  ParsedFilter run() && {
    while (lines.next()) {
      if (lines.number() == 1)
        usesRegexes = lines.line() == "#!special-case-list-v1";
      if (const std::string_view line = withoutComment(lines.line()); line.starts_with('['))
        startSection(line);
      else if (!line.empty() && isKnownSection)
        addEntry(line);
    }
    return std::move(parsed);
  }

private:
  void startSection(std::string_view line) {
    if (!line.ends_with(']'))
      lines.fail("the section's closing ']' is missing");
    const std::string name = lowerCase(trimmed(line.substr(1, line.size() - 2)));
    isAlways = matchGlob(name, "always");
    isKnownSection = isAlways || matchGlob(name, "never");
    if (!isKnownSection)
      ignore(line, "XRay's sections are [always] and [never]");
  }

  void addEntry(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == notFound || colon + 1 == line.size())
      lines.fail(fmt::format("expected fun:PATTERN or src:PATTERN, not '{}'", excerpt(line)));
    const std::string prefix = lowerCase(trimmed(line.substr(0, colon)));
    const std::size_t equals = line.find('=', colon);
    const std::string_view text = trimmed(line.substr(0, equals).substr(colon + 1));
    const bool keepsArguments = equals != notFound && lowerCase(line.substr(equals)) == "=arg1";
    const bool isFile = prefix == "src";
    if (!isFile && prefix != "fun")
      ignore(line, "only fun: and src: entries apply");
    else if (equals != notFound && !keepsArguments)
      ignore(line, "the only category is arg1");
    else if (usesRegexes && text.find_first_of("(|+{^$") != notFound)
      ignore(line, "of regular expressions, only '*', '.' and sets are understood");
    else
      addRule(line, globOf(text), isFile, keepsArguments);
  }

  void addRule(std::string_view line, const std::string &glob, bool isFile, bool keepsArguments) {
    Rule rule{.kind = isAlways ? RuleKind::Always : RuleKind::Exclude,
              .line = lines.number(),
              .label = std::string(line),
              .pattern = isFile ? pathPattern(glob) : Pattern{glob, Target::Symbol},
              .precedence = static_cast<std::uint8_t>((isFile ? 2 : 0) + (isAlways ? 1 : 0))};
    rule.pattern.hasBraces = true;
    if (keepsArguments && isAlways) {
      parsed.rules.push_back(rule);
      rule.kind = RuleKind::Args;
    }
    parsed.rules.push_back(std::move(rule));
  }

  [[nodiscard]] std::string globOf(std::string_view text) const {
    std::string pattern(text);
    for (std::size_t at = 0; usesRegexes && at < pattern.size(); ++at)
      if (pattern[at] == '.' && (at == 0 || pattern[at - 1] != '\\'))
        pattern[at] = '?';
    return withoutBackslashes(pattern);
  }

  void ignore(std::string_view line, std::string_view reason) {
    parsed.warnings.push_back(
        lines.message(fmt::format("'{}' is ignored; {}", excerpt(line), reason)));
  }

  FilterLines lines;
  ParsedFilter parsed;
  bool isAlways = true;
  bool isKnownSection = true;
  bool usesRegexes = false;
};

} // namespace

ParsedFilter parseXRayFilter(std::string_view text, std::string_view path) {
  return XrayParser(text, path).run();
}

} // namespace tickwood
