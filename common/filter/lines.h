#pragma once

#include <string>
#include <string_view>

namespace tickwood {

inline constexpr std::string_view noBreakSpace = "\xc2\xa0";

/// `text` without blanks at either end.
std::string_view trimmed(std::string_view text);

std::string_view withoutComment(std::string_view text);

/// Users' text, fit to be quoted in a message.
std::string excerpt(std::string_view text);

/// How many rules to make room for.
std::size_t expectedRules(std::string_view text);

void makeLowerCase(std::string &text);
std::string lowerCase(std::string_view text);

/// The lines of a filter file, however it was saved, and messages about them.
class FilterLines {
public:
  FilterLines(std::string_view text, std::string_view path) : rest(text), path(path) {}

  /// Moves to the next line; false at the end. Throws Error if it is not text.
  bool next();
  /// Without blanks at either end.
  [[nodiscard]] std::string_view line() const { return current; }
  [[nodiscard]] unsigned number() const { return count; }

  /// `path:line: text`
  [[nodiscard]] std::string message(std::string_view text) const;
  [[noreturn]] void fail(std::string_view cause) const;

private:
  std::string_view rest;
  std::string_view path;
  std::string_view current;
  unsigned count = 0;
};

} // namespace tickwood
