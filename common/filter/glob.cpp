#include "common/filter/glob.h"

#include "common/text/text.h"

#include <algorithm>

namespace tickwood {
namespace {

constexpr int maxChoices = 64;
constexpr std::size_t maxSetLength = 80;
/// A piece between two stars is tried at every position if it holds `?` or a set. Only a pasted
/// name is longer than this, so such a piece is looked for as it stands.
constexpr std::size_t maxScannedLength = 256;

/// The length of what stands for one byte at the start of `glob`.
std::size_t itemLength(std::string_view glob) {
  if (glob.front() != '[')
    return 1;
  const std::size_t close = glob.substr(0, maxSetLength).find(']');
  return close == notFound || close == 1 ? 1 : close + 1;
}

bool matchItem(std::string_view item, char c) {
  if (item.size() == 1)
    return item.front() == '?' || item.front() == c;
  std::string_view set = item.substr(1, item.size() - 2);
  const bool negated = set.size() > 1 && (set.front() == '!' || set.front() == '^');
  set.remove_prefix(negated ? 1 : 0);
  while (!set.empty()) {
    const std::size_t last = set.size() > 2 && set[1] == '-' ? 2 : 0;
    if (set.front() <= c && c <= set[last])
      return !negated;
    set.remove_prefix(last + 1);
  }
  return negated;
}

/// A part of a glob without stars.
struct Piece {
  std::string_view items;
  std::size_t width = 0; ///< Of the text that it matches.

  static Piece startOf(std::string_view glob) {
    std::size_t length = 0;
    std::size_t width = 0;
    for (; length < glob.size() && glob[length] != '*'; ++width)
      length += itemLength(glob.substr(length));
    return {.items = glob.substr(0, length), .width = width};
  }

  [[nodiscard]] bool starts(std::string_view text) const {
    if (text.size() < width)
      return false;
    std::string_view rest = items;
    return std::ranges::all_of(text.substr(0, width), [&](char c) {
      const std::string_view item = rest.substr(0, itemLength(rest));
      rest.remove_prefix(item.size());
      return matchItem(item, c);
    });
  }

  /// Where its first match in `text` ends.
  [[nodiscard]] std::size_t endIn(std::string_view text) const {
    if (width > maxScannedLength || std::ranges::none_of(items, isGlobSyntax)) {
      const std::size_t start = findLinear(text, items);
      return start == notFound ? notFound : start + items.size();
    }
    for (std::size_t start = 0; start + width <= text.size(); ++start)
      if (starts(text.substr(start)))
        return start + width;
    return notFound;
  }
};

} // namespace

bool matchGlob(std::string_view glob, std::string_view text) {
  Piece piece = Piece::startOf(glob);
  if (!piece.starts(text))
    return false;
  text.remove_prefix(piece.width);
  if (piece.items.size() == glob.size())
    return text.empty();
  // The earliest match of each piece leaves the most room for the others, so none is retried.
  while (true) {
    glob.remove_prefix(piece.items.size() + 1);
    piece = Piece::startOf(glob);
    if (piece.items.size() == glob.size())
      return text.size() >= piece.width && piece.starts(text.substr(text.size() - piece.width));
    const std::size_t end = piece.endIn(text);
    if (end == notFound)
      return false;
    text.remove_prefix(end);
  }
}

std::string escapeGlob(std::string_view text) {
  std::string glob;
  for (const char c : text)
    glob += isGlobSyntax(c) ? std::string{'[', c, ']'} : std::string{c};
  return glob;
}

std::string withoutBackslashes(std::string_view pattern) {
  std::string glob;
  for (std::size_t at = pattern.find('\\'); at != notFound; at = pattern.find('\\')) {
    glob.append(pattern.substr(0, at)).append(escapeGlob(pattern.substr(at + 1, 1)));
    pattern.remove_prefix(std::min(at + 2, pattern.size()));
  }
  return glob.append(pattern);
}

std::vector<std::string> expandBraces(std::string_view glob) {
  std::vector<std::string> globs(1);
  for (int group = 0; group < maxChoices; ++group) {
    const std::size_t open = glob.find('{');
    const std::size_t close = glob.find('}', open);
    if (close == notFound)
      break;
    const std::string_view choices = glob.substr(open + 1, close - open - 1);
    if (std::ssize(globs) * (std::ranges::count(choices, ',') + 1) > maxChoices)
      break;
    std::vector<std::string> longer;
    for (std::size_t start = 0, end = 0; start <= choices.size(); start = end + 1) {
      end = std::min(choices.find(',', start), choices.size());
      for (std::string front : globs)
        longer.push_back(front.append(glob.substr(0, open)).append(choices, start, end - start));
    }
    globs = std::move(longer);
    glob.remove_prefix(close + 1);
  }
  for (std::string &front : globs)
    front += glob;
  return globs;
}

std::vector<std::string_view> literalsOf(std::string_view glob) {
  std::vector<std::string_view> literals;
  while (!glob.empty()) {
    const std::string_view run{glob.begin(), std::ranges::find_if(glob, isGlobSyntax)};
    if (!run.empty())
      literals.push_back(run);
    glob.remove_prefix(run.empty() ? itemLength(glob) : run.size());
  }
  return literals;
}

} // namespace tickwood
