#include "common/filter/dialects.h"
#include "common/filter/glob.h"
#include "common/filter/lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace tickwood {
namespace {

constexpr std::size_t longestKeyword = std::string_view("scorep_region_names_begin").size();

enum class Block : std::uint8_t { None, Files, Regions };

/// Takes the next word of a line; an empty one at its end or at a comment.
std::string_view takeWord(std::string_view &line) {
  line = trimmed(line);
  std::size_t length = 0;
  while (length < line.size() && line[length] != ' ' && line[length] != '\t' &&
         line[length] != '#' && !line.substr(length).starts_with(noBreakSpace))
    length += line[length] == '\\' && length + 1 < line.size() ? 2 : 1;
  const std::string_view word = line.substr(0, length);
  line.remove_prefix(length);
  return word;
}

class ScorepParser {
public:
  ScorepParser(std::string_view text, std::string_view path) : lines(text, path) {
    parsed.judgesFilesApart = true;
    parsed.rules.reserve(expectedRules(text));
  }

  ParsedFilter run() && {
    while (lines.next())
      parseLine(lines.line());
    return std::move(parsed);
  }

private:
  void parseLine(std::string_view line) {
    // Score-P's keywords are in capitals, so after a pattern `include` is a function.
    bool followsPattern = false;
    for (std::string_view word = takeWord(line); !word.empty(); word = takeWord(line)) {
      const bool isInCapitals = std::ranges::none_of(word, [](char c) { return c >= 'a'; });
      if ((isInCapitals || !followsPattern) && takeKeyword(word))
        continue;
      if (word.starts_with("!$omp")) {
        skipOpenMpRegion(line);
        continue;
      }
      addRule(word);
      followsPattern = true;
    }
  }

  bool takeKeyword(std::string_view word) {
    if (word.size() > longestKeyword)
      return false;
    const std::string keyword = lowerCase(word);
    if (keyword == "scorep_file_names_begin" || keyword == "scorep_region_names_begin") {
      if (block != Block::None)
        lines.fail(fmt::format("{} is inside another block; end that one first", word));
      block = keyword == "scorep_file_names_begin" ? Block::Files : Block::Regions;
      kind.reset();
    } else if (keyword == "scorep_file_names_end" || keyword == "scorep_region_names_end") {
      if (block != (keyword == "scorep_file_names_end" ? Block::Files : Block::Regions))
        lines.fail(fmt::format("{} ends a block that is not open", word));
      block = Block::None;
    } else if (block != Block::None && (keyword == "include" || keyword == "exclude")) {
      kind = keyword == "include" ? RuleKind::Include : RuleKind::Exclude;
      isMangled = false;
    } else if (block == Block::Regions && (keyword == "mangled" || keyword == "demangled")) {
      isMangled = keyword == "mangled";
    } else {
      return false;
    }
    return true;
  }

  /// Such as `!$omp parallel @add.f:22`.
  void skipOpenMpRegion(std::string_view &line) {
    for (std::string_view rest = line, word = takeWord(rest); !word.empty(); word = takeWord(rest))
      if (word.starts_with('@')) {
        line = rest;
        break;
      }
    if (!std::exchange(hasOpenMpRegions, true))
      parsed.warnings.push_back(lines.message(
          "the names of OpenMP regions are ignored; a region goes with the function it is in"));
  }

  void addRule(std::string_view word) {
    if (block == Block::None)
      lines.fail(fmt::format("'{}' is outside SCOREP_REGION_NAMES_BEGIN or SCOREP_FILE_NAMES_BEGIN "
                             "and its END",
                             excerpt(word)));
    if (!kind)
      lines.fail(fmt::format("'{}' needs INCLUDE or EXCLUDE before it", excerpt(word)));
    if (word.ends_with('\\') && !word.ends_with("\\\\"))
      lines.fail("a backslash ends the line; a rule goes on over lines without one");
    std::string glob = withoutBackslashes(word);
    parsed.rules.push_back(
        {.kind = *kind,
         .line = lines.number(),
         .pattern =
             block == Block::Files
                 ? pathPattern(glob)
                 : Pattern{std::move(glob), isMangled ? Target::Symbol : Target::Signature}});
  }

  FilterLines lines;
  ParsedFilter parsed;
  Block block = Block::None;
  std::optional<RuleKind> kind;
  bool isMangled = false;
  bool hasOpenMpRegions = false;
};

} // namespace

ParsedFilter parseScorePFilter(std::string_view text, std::string_view path) {
  return ScorepParser(text, path).run();
}

} // namespace tickwood
