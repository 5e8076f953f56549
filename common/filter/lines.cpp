#include "common/filter/lines.h"

#include "common/text/error.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

} // namespace

std::string_view trimmed(std::string_view text) {
  // Joined files have byte-order marks inside, and web pages leave no-break spaces.
  const auto isVisible = [](char c) { return c > ' ' && c <= '~'; };
  for (std::size_t before = 0; before != text.size();) {
    if (text.empty() || (isVisible(text.front()) && isVisible(text.back())))
      break;
    before = text.size();
    for (const std::string_view blank : {{" "}, {"\t"}, {"\f"}, noBreakSpace, byteOrderMark}) {
      if (text.starts_with(blank))
        text.remove_prefix(blank.size());
      if (text.ends_with(blank))
        text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string_view withoutComment(std::string_view text) {
  return trimmed(text.substr(0, text.find('#')));
}

std::string excerpt(std::string_view text) { return elide(printable(text), 60); }

std::size_t expectedRules(std::string_view text) {
  return std::min<std::size_t>(std::ranges::count(text, '\n'), text.size() / 8) + 1;
}

void makeLowerCase(std::string &text) {
  for (char &c : text)
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  makeLowerCase(result);
  return result;
}

bool FilterLines::next() {
  if (rest.empty())
    return false;
  ++count;
  const auto endsLine = [](char c) { return c == '\n' || c == '\r' || c == '\0'; };
  const std::size_t length = std::ranges::find_if(rest, endsLine) - rest.begin();
  current = trimmed(rest.substr(0, length));
  rest.remove_prefix(length);
  if (rest.starts_with('\0'))
    fail("this is not UTF-8 text, as it holds a zero byte; if it is UTF-16, save it as UTF-8");
  rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
  return true;
}

std::string FilterLines::message(std::string_view text) const {
  return fmt::format("{}:{}: {}", path, count, text);
}

void FilterLines::fail(std::string_view cause) const { throw Error(message(cause)); }

} // namespace tickwood
