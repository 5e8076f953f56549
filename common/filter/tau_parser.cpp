#include "common/filter/dialects.h"
#include "common/filter/glob.h"
#include "common/filter/lines.h"

#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>

// TAU's source instrumentor (the classic dialect) and its LLVM plugin read the same lists in
// different ways. The entries tell which a file is for.

namespace tickwood {
namespace {

struct Entry {
  std::string_view text;
  unsigned line = 0;
  bool isFile = false;
  bool includes = false;
};

/// Spaces within an entry matter, and editors put other blanks in their place.
std::string withPlainSpaces(std::string_view text) {
  std::string plain;
  for (std::size_t at = text.find(noBreakSpace); at != notFound; at = text.find(noBreakSpace)) {
    plain.append(text.substr(0, at)).append(" ");
    text.remove_prefix(at + noBreakSpace.size());
  }
  std::ranges::replace(plain.append(text), '\t', ' ');
  return plain;
}

/// In a routine `#` is also the wildcard, so only one that stands apart can start a comment.
std::string_view withoutTrailingComment(std::string_view text, bool isFile) {
  for (std::size_t at = text.find('#', 1); at != notFound; at = text.find('#', at + 1)) {
    const std::string_view front = trimmed(text.substr(0, at));
    const std::string_view back = text.substr(at + 1);
    const bool isComplete = isFile || front.ends_with(')') || front.ends_with(" C") ||
                            front.ends_with(" const") || front.ends_with('"');
    const bool readsAsProse = trimmed(back) != back && back.find('(') == notFound;
    if (front.size() < at && !back.empty() && (isComplete || readsAsProse))
      return front;
  }
  return text;
}

std::string_view unquoted(std::string_view text) {
  const bool isQuoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return isQuoted ? text.substr(1, text.size() - 2) : text;
}

std::string routineGlob(std::string_view text) {
  if (text.ends_with(" C"))
    text = trimmed(text.substr(0, text.size() - 2));
  std::string glob;
  glob.reserve(text.size() + 8);
  const auto isSpecial = [](char c) { return c == '*' || c == '[' || c == '#'; };
  while (!text.empty()) {
    const std::string_view plain{text.begin(), std::ranges::find_if(text, isSpecial)};
    const std::string_view special = text.substr(plain.size(), 1);
    glob.append(plain).append(special == "#" ? "*" : escapeGlob(special));
    text.remove_prefix(plain.size() + special.size());
  }
  return glob;
}

/// The demangler quotes nothing, writes `int*`, and gives a return type only to templates.
bool isClassic(const Entry &entry) {
  const std::string_view text = entry.text;
  if (entry.isFile || text.starts_with('#'))
    return false;
  return text.starts_with('"') || text.ends_with(" C") || text.find(" *") != notFound ||
         (text.find('<') == notFound && text.find("operator") == notFound &&
          text.find("(anonymous") == notFound && text.find(' ') < text.find('('));
}

Pattern filePattern(std::string_view text, bool isClassicDialect) {
  std::string glob;
  for (const char c : text)
    glob += c == '?' && !isClassicDialect ? std::string("{?,}") : std::string{c};
  Pattern pattern = pathPattern(glob);
  if (isClassicDialect && text.find('/') == notFound)
    pattern.target = Target::BaseName;
  pattern.hasBraces = !isClassicDialect;
  return pattern;
}

Rule ruleOf(const Entry &entry, bool isClassicDialect) {
  const std::string_view text = unquoted(entry.text);
  Rule rule{.kind = entry.includes ? RuleKind::Include : RuleKind::Exclude,
            .line = entry.line,
            .label = std::string(entry.text),
            .pattern = entry.isFile ? filePattern(text, isClassicDialect)
                                    : Pattern{routineGlob(text), Target::Signature},
            .precedence = static_cast<std::uint8_t>(entry.includes ? 0 : 1)};
  if (!isClassicDialect && !entry.isFile && entry.includes && text.find('#') == notFound)
    rule.precedence = 2;
  return rule;
}

/// A line that starts or ends a block, in lower case; empty for any other.
std::string keywordOf(std::string_view line) {
  const std::string start = lowerCase(line.substr(0, 6));
  return start == "begin_" || start.starts_with("end_") ? lowerCase(withoutComment(line)) : "";
}

std::vector<Entry> readEntries(FilterLines &lines, std::vector<std::string> &warnings) {
  std::vector<Entry> entries;
  std::string block;
  for (bool isList = false; lines.next();) {
    const std::string_view line = lines.line();
    const std::string word = keywordOf(line);
    if (block.empty() && word.starts_with("begin_")) {
      block = word.substr(6);
      isList = block == "include_list" || block == "exclude_list" || block == "file_include_list" ||
               block == "file_exclude_list";
      if (!isList)
        warnings.push_back(lines.message(fmt::format(
            "{} is ignored; only lists of routines and of files apply", excerpt(line))));
    } else if (block.empty()) {
      if (!withoutComment(line).empty())
        lines.fail(fmt::format("'{}' is outside any BEGIN_ and END_ lines", excerpt(line)));
    } else if (word.starts_with("end_") && word.substr(4) == block) {
      block.clear();
    } else if ((line.starts_with("BEGIN_") || line.starts_with("END_")) &&
               word.ends_with("_list")) {
      lines.fail(fmt::format("{} comes before the END_ line of the list above", excerpt(line)));
    } else if (isList && !line.empty()) {
      const bool isFile = block.starts_with("file_");
      entries.push_back({.text = withoutTrailingComment(line, isFile),
                         .line = lines.number(),
                         .isFile = isFile,
                         .includes = block.ends_with("include_list")});
    }
  }
  return entries;
}

} // namespace

ParsedFilter parseTauFilter(std::string_view text, std::string_view path) {
  ParsedFilter parsed{.judgesFilesApart = true};
  const std::string spaced = withPlainSpaces(text);
  FilterLines lines(spaced, path);
  const std::vector<Entry> entries = readEntries(lines, parsed.warnings);
  const bool isClassicDialect = std::ranges::any_of(entries, isClassic);
  parsed.rules.reserve(entries.size());
  for (const Entry &entry : entries) {
    const bool readsAsComment = isClassicDialect || entry.isFile || entry.text.starts_with("##") ||
                                (entry.text.starts_with("# ") && !entry.text.ends_with(')'));
    if (entry.text.starts_with('#') && readsAsComment)
      continue;
    parsed.rules.push_back(ruleOf(entry, isClassicDialect));
    (entry.isFile ? parsed.startsWithFiles : parsed.startsWithFunctions) &= !entry.includes;
  }
  return parsed;
}

} // namespace tickwood
