#pragma once

#include "common/filter/subject.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

inline constexpr std::size_t maxFilterBytes = std::size_t{64} << 20;

struct Selection {
  bool selected = false;
  bool keepIfTrivial = false; ///< Named exactly, by `always`, or by a declaration.
  unsigned line = 0;          ///< Of the rule that decided; 0 if none did.
};

/// What the rules other than `include`, `always` and `exclude` say. Texts are empty if none does.
struct Declarations {
  std::string stage;
  std::string eventClass;
  std::string creates;  ///< A type of object.
  std::string destroys; ///< Likewise.
  bool hidden = false;
  bool isMark = false;
  bool keepsArguments = false;
  bool yields = false; ///< A call may switch to another fiber.
};

class Filter {
public:
  /// Selects every function that the user wrote.
  Filter();
  Filter(Filter &&) noexcept;
  Filter &operator=(Filter &&) noexcept;
  ~Filter();

  /// Throws Error, as `path:line: cause`.
  static Filter parse(std::string_view text, std::string_view path);
  /// Throws Error, also if the file cannot be read.
  static Filter load(const std::string &path);

  [[nodiscard]] Selection select(const FilterSubject &subject) const;
  /// For a filter applied at run time: whether a function that was compiled in stays on.
  [[nodiscard]] bool keeps(FilterSubject subject) const;
  [[nodiscard]] Declarations declarations(const FilterSubject &subject) const;
  [[nodiscard]] bool declaresYields() const;

  /// Rules are numbered from 0, in the order of the file.
  [[nodiscard]] std::size_t ruleCount() const;
  /// Each once, in order, whether or not it has the last word.
  [[nodiscard]] std::vector<std::uint32_t> matchingRules(const FilterSubject &subject) const;
  /// For each rule, whether it may be about a library's function, which Tickwood never compiles.
  [[nodiscard]] std::vector<bool> rulesThatNeedNoMatch() const;
  [[nodiscard]] unsigned lineOfRule(std::uint32_t index) const;
  /// `path:line: text`
  [[nodiscard]] std::string describeRule(std::uint32_t index) const;

  /// What to tell the user, each as `path:line: text`. Without line tables that includes the
  /// `file:` rules, which cannot be judged for functions defined in headers.
  [[nodiscard]] std::vector<std::string> warnings(bool hasLineTables) const;

private:
  struct Rules;
  std::unique_ptr<Rules> rules;
};

} // namespace tickwood
