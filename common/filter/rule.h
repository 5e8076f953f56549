#pragma once

// What the parser of any filter dialect produces, and what matching consumes.

#include <cstdint>
#include <string>
#include <vector>

namespace tickwood {

enum class RuleKind : std::uint8_t { Include, Always, Exclude, Stage, Class, Objects, Mark, Args };

struct Pattern {
  std::string text;
  bool isFile = false;    ///< Matches the file that defines a function, not its name.
  bool isLiteral = false; ///< Has no wildcards, whatever it holds.

  bool operator==(const Pattern &) const = default;
};

struct Rule {
  RuleKind kind = RuleKind::Include;
  unsigned line = 0;
  std::string label; ///< The name of a stage or class.
  Pattern pattern;

  /// Takes part in choosing the functions to instrument.
  [[nodiscard]] bool selects() const { return kind <= RuleKind::Exclude; }

  bool operator==(const Rule &) const = default;
};

struct ParsedFilter {
  std::vector<Rule> rules;
  std::vector<std::string> warnings; ///< Each as `path:line: text`.
};

} // namespace tickwood
