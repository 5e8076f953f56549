#pragma once

// What the parser of any filter dialect produces, and what matching consumes.

#include <cstdint>
#include <string>
#include <vector>

namespace tickwood {

enum class RuleKind : std::uint8_t {
  Include,
  Always,
  Exclude,
  Hide,
  Yields,
  Class,
  Stage,
  Mark,
  Args,
  Objects,
  Creates, ///< This and the next are the halves of `objects TYPE = CREATE DESTROY`.
  Destroys,
};

/// What a pattern is compared with.
enum class Target : std::uint8_t {
  Name,
  File, ///< Or any directory above it.
  Class,
  Type,
  // The rest serve other tools' filters.
  Signature, ///< A name, perhaps with a return type and parameters.
  Symbol,
  Path,
  BaseName,
};

struct Pattern {
  std::string text;
  Target target = Target::Name;
  bool isLiteral = false; ///< Has no wildcards, whatever it holds.
  bool hasBraces = false; ///< `{a,b}` is a choice.

  [[nodiscard]] bool isAboutFiles() const {
    return target == Target::File || target == Target::Path || target == Target::BaseName;
  }

  bool operator==(const Pattern &) const = default;
};

struct Rule {
  RuleKind kind = RuleKind::Include;
  unsigned line = 0;
  std::string label; ///< The name of a stage, class or type; or another tool's entry.
  Pattern pattern;
  std::uint8_t precedence = 0; ///< The highest wins, and of equals the last.

  /// Takes part in choosing the functions to instrument.
  [[nodiscard]] bool selects() const { return kind <= RuleKind::Exclude; }
  /// Declares something that works only if the function has hooks.
  [[nodiscard]] bool needsHooks() const { return kind >= RuleKind::Stage; }

  bool operator==(const Rule &) const = default;
};

struct ParsedFilter {
  std::vector<Rule> rules;
  std::vector<std::string> warnings; ///< Each as `path:line: text`.
  /// Rules about files and about functions are judged separately, and a function must pass both.
  bool judgesFilesApart = false;
  bool startsWithFunctions = true; ///< All of them, and not none.
  bool startsWithFiles = true;
};

} // namespace tickwood
