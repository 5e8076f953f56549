#include "common/filter/pattern_index.h"

#include "common/filter/glob.h"
#include "common/filter/lines.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickwood {
namespace {

constexpr std::size_t maxAnchoredKeyLength = 128;
constexpr std::size_t maxInsideKeyLength = 32;

std::size_t firstTwoBytes(std::string_view text) {
  return static_cast<unsigned char>(text[0]) << 8 |
         static_cast<unsigned char>(text.size() > 1 ? text[1] : 0);
}

} // namespace

PatternIndex::PatternIndex(std::vector<Entry> patterns)
    : entries(std::move(patterns)), buckets(std::bit_ceil(2 * entries.size()), noEntry) {
  links.reserve(entries.size());
  std::vector<std::uint32_t> crowds(buckets.size());
  std::string folded;
  for (const Entry &entry : entries) {
    makeLowerCase(folded.assign(entry.pattern));
    links.push_back({.key = entry.isGlob ? fileGlob(folded, crowds) : keyOf(Place::Whole, folded)});
  }
  // A loop of its own lets the cache misses overlap.
  for (std::uint32_t index = 0; index < links.size(); ++index)
    links[index].next = std::exchange(buckets[links[index].key & (buckets.size() - 1)], index);
}

std::size_t PatternIndex::keyOf(Place place, std::string_view part) {
  return std::hash<std::string_view>{}(part) + static_cast<std::size_t>(place);
}

PatternIndex::Part PatternIndex::partOf(std::string_view glob, std::string_view literal) {
  if (literal.begin() == glob.begin())
    return {Place::Start, literal.substr(0, maxAnchoredKeyLength)};
  const bool isEnd = literal.end() == glob.end();
  const std::size_t length =
      std::min(literal.size(), isEnd ? maxAnchoredKeyLength : maxInsideKeyLength);
  return {isEnd ? Place::End : Place::Inside, literal.substr(literal.size() - length)};
}

// The longest literal is in the fewest texts. But where many globs share it, as `solver::*::f1` and
// `solver::*::f2` do, all would be tried on each such text, so a crowded key gives way.
std::size_t PatternIndex::fileGlob(std::string_view glob, std::vector<std::uint32_t> &crowds) {
  constexpr std::uint32_t tolerableCrowd = 8;
  const auto crowdOf = [&](const Part &part) -> std::uint32_t & {
    return crowds[keyOf(part.place, part.text) & (crowds.size() - 1)];
  };
  const std::vector<std::string_view> literals = literalsOf(glob);
  const auto drawback = [&](std::string_view literal) {
    return std::pair{crowdOf(partOf(glob, literal)) / tolerableCrowd, -std::ssize(literal)};
  };
  const Part part =
      partOf(glob, literals.empty() ? glob.substr(0, 0)
                                    : *std::ranges::min_element(literals, {}, drawback));
  if (literals.size() > 1)
    ++crowdOf(part);
  if (part.place == Place::Inside)
    insideStarts[firstTwoBytes(part.text)] = true;
  shapes.insert({part.place, part.text.size()});
  return keyOf(part.place, part.text);
}

std::vector<std::size_t> PatternIndex::keysIn(std::string_view text) const {
  std::vector<std::size_t> keys;
  const auto add = [&](Place place, std::string_view part) {
    if (const std::size_t key = keyOf(place, part); buckets[key & (buckets.size() - 1)] != noEntry)
      keys.push_back(key);
  };
  add(Place::Whole, text);
  for (const auto &[place, length] : shapes) {
    if (length > text.size())
      continue;
    const std::size_t last = place == Place::Start ? 0 : text.size() - length;
    for (std::size_t start = place == Place::End ? last : 0; start <= last; ++start)
      if (const std::string_view part = text.substr(start, length);
          place != Place::Inside || insideStarts[firstTwoBytes(part)])
        add(place, part);
  }
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

std::vector<const PatternIndex::Entry *> PatternIndex::matches(std::string_view text,
                                                               Case sensitivity) const {
  const std::string folded = lowerCase(text);
  const auto agrees = [&](const Entry &entry) {
    const auto compare = [&](std::string_view pattern, std::string_view subject) {
      return entry.isGlob ? matchGlob(pattern, subject) : pattern == subject;
    };
    return sensitivity == Case::Matters ? compare(entry.pattern, text)
                                        : compare(lowerCase(entry.pattern), folded);
  };
  std::vector<const Entry *> found;
  for (const std::size_t key : keysIn(folded))
    for (auto index = buckets[key & (buckets.size() - 1)]; index != noEntry;
         index = links[index].next)
      if (links[index].key == key && agrees(entries[index]))
        found.push_back(&entries[index]);
  return found;
}

} // namespace tickwood
