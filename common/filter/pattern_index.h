#pragma once

#include <bitset>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

/// Finds which of very many patterns match a text without trying each: a pattern is filed under
/// a literal part of itself, in lower case, and tried only on texts that hold that part.
class PatternIndex {
public:
  struct Entry {
    std::string pattern;
    std::uint32_t rule = 0;
    bool isGlob = false;
    bool isExact = false;           ///< Names one thing, though perhaps with its middle left out.
    bool isPartOfSignature = false; ///< The rule's parameters remain to be checked.
  };

  enum class Case : bool { Matters, Ignored };

  PatternIndex() = default;
  explicit PatternIndex(std::vector<Entry> patterns);

  [[nodiscard]] bool empty() const { return entries.empty(); }
  [[nodiscard]] std::vector<const Entry *> matches(std::string_view text,
                                                   Case sensitivity = Case::Matters) const;

private:
  enum class Place : std::uint8_t { Whole, Start, End, Inside };
  static constexpr std::uint32_t noEntry = UINT32_MAX;

  /// What a glob is filed under.
  struct Part {
    Place place;
    std::string_view text;
  };

  struct Link {
    std::size_t key = 0;
    std::uint32_t next = noEntry;
  };

  static std::size_t keyOf(Place place, std::string_view part);
  static Part partOf(std::string_view glob, std::string_view literal);
  /// Returns its key. `crowds` counts, by bucket, the globs that could have gone elsewhere.
  std::size_t fileGlob(std::string_view glob, std::vector<std::uint32_t> &crowds);
  [[nodiscard]] std::vector<std::size_t> keysIn(std::string_view text) const;

  std::vector<Entry> entries;
  // Hash chains in two arrays, since every compile builds them anew.
  std::vector<std::uint32_t> buckets{noEntry};
  std::vector<Link> links;                        ///< For each entry.
  std::set<std::pair<Place, std::size_t>> shapes; ///< The places and lengths of globs' keys.
  /// The first two bytes of the keys that can be anywhere, which rule out most positions.
  std::bitset<65536> insideStarts;
};

} // namespace tickwood
