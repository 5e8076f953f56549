#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace tickwood {

std::string printable(std::string_view text) {
  const auto isPlain = [](char c) { return c >= ' ' && c <= '~'; };
  std::string result;
  while (true) {
    const std::string_view::iterator odd = std::ranges::find_if_not(text, isPlain);
    result += std::string_view(text.begin(), odd);
    if (odd == text.end())
      return result;
    // Given plain text too, the library would escape its quotes and backslashes.
    const std::string_view run(odd, std::find_if(odd, text.end(), isPlain));
    const std::string quoted = fmt::format("{:?}", run);
    result.append(quoted, 1, quoted.size() - 2);
    text = {run.end(), text.end()};
  }
}

std::string elide(std::string text, std::size_t limit) {
  if (text.size() <= limit)
    return text;
  const auto continuesCharacter = [](char c) { return (c & 0xc0) == 0x80; };
  const std::size_t kept = limit - std::min(limit, ellipsis.size());
  std::size_t headEnd = kept / 2;
  std::size_t tailStart = text.size() - (kept - headEnd);
  while (headEnd > 0 && continuesCharacter(text[headEnd]))
    --headEnd;
  // Before a closing bracket, the ellipsis would read as C++'s own.
  while (continuesCharacter(text[tailStart]) || text[tailStart] == ')' || text[tailStart] == '>')
    ++tailStart;
  return text.replace(headEnd, tailStart - headEnd, ellipsis);
}

std::string wrapped(std::string_view text, std::size_t width, std::string_view indent) {
  std::string lines;
  for (std::size_t room = width; text.size() > room;
       room = width - std::min(width, indent.size())) {
    std::size_t end = text.rfind(' ', room);
    if (end == std::string_view::npos || end <= text.find_first_not_of(' '))
      end = text.find(' ', room);
    if (end == std::string_view::npos)
      break;
    lines.append(text.substr(0, end)).append("\n").append(indent);
    text.remove_prefix(end + 1);
  }
  return lines.append(text).append("\n");
}

std::size_t findLinear(std::string_view text, std::string_view part, std::size_t from) {
  if (from + part.size() > text.size())
    return std::string_view::npos;
  if (part.empty())
    return from;
  const void *found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found != nullptr ? static_cast<const char *>(found) - text.data() : std::string_view::npos;
}

} // namespace tickwood
