#pragma once

#include "common/filter/pattern_index.h"
#include "common/filter/rule.h"
#include "common/filter/subject.h"

#include <array>
#include <span>

namespace tickwood {

struct RuleMatch {
  std::uint32_t rule = 0;     ///< Its index.
  bool isExact = false;       ///< The rule names this very function.
  bool asksForSystem = false; ///< The rule is specific enough to bring in a system function.
};

/// Finds the rules whose patterns match a function. What a match means is up to the caller.
class RuleMatcher {
public:
  /// `rules` must outlive it. Relative file patterns are read from `directory`, which is absolute.
  RuleMatcher(std::span<const Rule> rules, std::string_view directory);

  /// In the order of the rules. A rule can match in several ways.
  [[nodiscard]] std::vector<RuleMatch> matches(const FilterSubject &subject) const;

private:
  void matchNames(const FilterSubject &subject, std::vector<RuleMatch> &found) const;
  void matchFile(const FilterSubject &subject, std::vector<RuleMatch> &found) const;
  void matchSignature(const FilterSubject &subject, std::vector<RuleMatch> &found) const;
  void matchText(Target target, std::string_view text, std::vector<RuleMatch> &found) const;
  void matchFortranSymbols(const FilterSubject &subject, std::vector<RuleMatch> &found) const;
  void matchType(const FilterSubject &subject, std::vector<RuleMatch> &found) const;
  void matchClass(const FilterSubject &subject, std::vector<RuleMatch> &found) const;
  [[nodiscard]] const PatternIndex &indexOf(Target target) const {
    return indexes[static_cast<std::size_t>(target)];
  }
  [[nodiscard]] std::size_t projectStart(std::string_view path, bool isSystem) const;

  std::span<const Rule> rules;
  std::string directory;
  std::array<PatternIndex, 8> indexes; ///< For each Target.
};

} // namespace tickwood
