#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

/// What a filter is told about a function.
struct FilterSubject {
  std::string_view name;      ///< Qualified, without parameters.
  std::string_view signature; ///< Demangled in full.
  std::string_view symbol;    ///< Mangled.
  std::string_view file;      ///< The absolute path of its definition; empty if that is unknown.
  std::string_view unit;      ///< The file being compiled, as the command line spells it.
  bool isSystem = false;      ///< From the standard library or a system header.
};

struct Selection {
  bool selected = false;
  bool keepIfTrivial = false; ///< Named exactly, or by `always`.
  unsigned line = 0;          ///< Of the rule that decided; 0 if none did.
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

  /// What to tell the user, each as `path:line: text`. Without line tables that includes the
  /// `file:` rules, which cannot be judged for functions defined in headers.
  [[nodiscard]] std::vector<std::string> warnings(bool hasLineTables) const;

private:
  struct Rules;
  std::unique_ptr<Rules> rules;
};

} // namespace tickwood
