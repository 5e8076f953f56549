#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

/// `text` as valid UTF-8 on one line: control characters and stray bytes become escapes.
/// Text that is printable already stays as it is.
std::string printable(std::string_view text);

/// Stands for the middle of a text that was too long.
inline constexpr std::string_view ellipsis = "...";

/// Valid UTF-8 cut to `limit` bytes by leaving out its middle.
std::string elide(std::string text, std::size_t limit);

/// `text` as lines of at most `width` bytes where its spaces allow, all but the first indented.
std::string wrapped(std::string_view text, std::size_t width, std::string_view indent);

inline constexpr std::size_t notFound = std::string_view::npos;

/// `text.find(part, from)`, but in linear time whatever they hold.
std::size_t findLinear(std::string_view text, std::string_view part, std::size_t from = 0);

inline void append(std::vector<std::string> &texts, const std::vector<std::string> &more) {
  texts.insert(texts.end(), more.begin(), more.end());
}

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isAlphanumeric(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool isWordCharacter(char c) { return isAlphanumeric(c) || c == '_'; }

} // namespace tickwood
