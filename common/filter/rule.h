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
  Class,
  Stage,
  Mark,
  Args,
  Objects,
  Creates, ///< This and the next are the halves of `objects TYPE = CREATE DESTROY`.
  Destroys,
};

/// What a pattern is compared with.
enum class Target : std::uint8_t { Name, File, Class, Type };

struct Pattern {
  std::string text;
  Target target = Target::Name;
  bool isLiteral = false; ///< Has no wildcards, whatever it holds.

  bool operator==(const Pattern &) const = default;
};

struct Rule {
  RuleKind kind = RuleKind::Include;
  unsigned line = 0;
  std::string label; ///< The name of a stage, class or type.
  Pattern pattern;

  /// Takes part in choosing the functions to instrument.
  [[nodiscard]] bool selects() const { return kind <= RuleKind::Exclude; }
  /// Declares something that works only if the function has hooks.
  [[nodiscard]] bool needsHooks() const { return kind >= RuleKind::Stage; }

  bool operator==(const Rule &) const = default;
};

struct ParsedFilter {
  std::vector<Rule> rules;
  std::vector<std::string> warnings; ///< Each as `path:line: text`.
};

} // namespace tickwood
