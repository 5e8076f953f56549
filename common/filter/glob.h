#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

constexpr bool isGlobSyntax(char c) { return c == '*' || c == '?' || c == '['; }

/// Whether all of `text` matches `glob`: `*` is any run of bytes, `?` any one, and `[a-z]` or
/// `[!x]` one of a set. `[]` and an unclosed `[` are themselves. Takes linear time.
bool matchGlob(std::string_view glob, std::string_view text);

/// The glob that matches `text` alone.
std::string escapeGlob(std::string_view text);

/// The glob for a pattern in which a backslash makes the next byte plain.
std::string withoutBackslashes(std::string_view pattern);

/// A glob for each choice in `a{b,c}`. Past 64 choices, further braces are plain text.
std::vector<std::string> expandBraces(std::string_view glob);

/// The parts of `glob` between its wildcards, all of which are in every text that matches.
std::vector<std::string_view> literalsOf(std::string_view glob);

} // namespace tickwood
