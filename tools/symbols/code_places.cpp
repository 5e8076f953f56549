#include "tools/symbols/code_places.h"

#include "common/format/code_map.h"
#include "common/text/demangling.h"
#include "common/text/hash.h"
#include "common/text/name_forms.h"

#include <algorithm>
#include <numeric>
#include <regex>
#include <unordered_set>

namespace tickwood {
namespace {

SourceFrame frameOf(const CodeMap &map, std::uint32_t line) {
  const auto &[caller, function, file, number] = map.lines[line - 1];
  return {function, map.files[file - 1].path, number, map.files[file - 1].hash};
}

void describe(SymbolAnswer &answer, const CodeMap &map, const CodeMap::Place &place) {
  answer.frames.clear();
  for (std::uint32_t line = place.line; line != 0; line = map.lines[line - 1].caller)
    answer.frames.push_back(frameOf(map, line));
  std::ranges::reverse(answer.frames);
  answer.callee = readableSymbol(place.callee);
  if (place.loop == 0)
    return;
  const CodeMap::Loop &loop = map.loops[place.loop - 1];
  answer.loop = frameOf(map, loop.line);
  answer.vectorWidth = loop.width;
  answer.whyScalar = loop.reason;
}

class PlaceFinder {
public:
  PlaceFinder(const ElfFile &file, std::string_view section, std::span<const SymbolAnswer> answers)
      : file(file) {
    std::unordered_set<std::uint64_t> wanted;
    for (const SymbolAnswer &answer : answers)
      for (const ElfFile::Symbol &symbol : file.symbolsAt(answer.address.offset))
        wanted.insert(stableHash(symbol.name));
    for (CodeMap &map :
         readCodeMaps(section, [&](std::uint64_t symbol) { return wanted.contains(symbol); }))
      maps.emplace(map.symbolHash, std::move(map));
  }

  [[nodiscard]] std::vector<const CodeMap *> mapsAt(std::uint64_t offset) const {
    std::vector<const CodeMap *> found;
    for (const ElfFile::Symbol &symbol : file.symbolsAt(offset))
      for (auto [at, end] = maps.equal_range(stableHash(symbol.name)); at != end; ++at)
        found.push_back(&at->second);
    return found;
  }

  /// A row without a known discriminator takes the place of the one before. The compiler made its
  /// instructions up, or it belongs to a function that the linker dropped.
  void find(SymbolAnswer &answer, Dwarf_Die &unit) const {
    const std::uint64_t offset = answer.address.offset;
    const std::vector<const CodeMap *> candidates = mapsAt(offset);
    Dwarf_Lines *rows = nullptr;
    std::size_t count = 0;
    if (candidates.empty() || dwarf_getsrclines(&unit, &rows, &count) != 0)
      return;
    const auto addressOf = [&](std::size_t row) {
      Dwarf_Addr address = 0;
      dwarf_lineaddr(dwarf_onesrcline(rows, row), &address);
      return address;
    };
    const auto placeOf = [&](std::size_t row, auto take) {
      unsigned discriminator = 0;
      dwarf_linediscriminator(dwarf_onesrcline(rows, row), &discriminator);
      return std::ranges::any_of(candidates, [&](const CodeMap *map) {
        const std::size_t place = discriminator - map->firstDiscriminator;
        return place < map->places.size() && (take(*map, map->places[place]), true);
      });
    };
    std::size_t after = 0; // The first row past the offset.
    for (std::size_t end = count; after < end;)
      if (const std::size_t middle = std::midpoint(after, end); addressOf(middle) <= offset)
        after = middle + 1;
      else
        end = middle;

    const ElfFile::Symbol &symbol = file.symbolsAt(offset).front();
    for (std::size_t row = after; row-- > 0 && addressOf(row) >= symbol.start;)
      if (placeOf(row, [&](const CodeMap &map, const CodeMap::Place &place) {
            describe(answer, map, place);
          }))
        return;
    // It is in the prologue. A later row tells which map is the function's.
    for (std::size_t row = after; row < count && addressOf(row) < symbol.start + symbol.size; ++row)
      if (placeOf(row, [&](const CodeMap &map, const CodeMap::Place &) {
            describe(answer, map, map.places.front());
          }))
        return;
  }

private:
  const ElfFile &file;
  std::unordered_multimap<std::uint64_t, CodeMap> maps;
};

} // namespace

void addSourcePlaces(const ElfFile &file, std::span<SymbolAnswer> answers) {
  Dwarf *dwarf = file.debugInformation();
  if (dwarf == nullptr)
    return;
  const PlaceFinder finder(file, ElfFile::section(dwarf_getelf(dwarf), codeMapSection), answers);
  // Clang writes no index of addresses, so each unit is asked for its ranges.
  Dwarf_Die unit{};
  for (Dwarf_CU *at = nullptr;
       dwarf_get_units(dwarf, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t range = 0; (range = dwarf_ranges(&unit, range, &base, &start, &end)) > 0;) {
      // Linkers move what they drop to about 0.
      if (start <= 1)
        continue;
      const auto offsetOf = [](const SymbolAnswer &answer) { return answer.address.offset; };
      for (auto answer = std::ranges::lower_bound(answers, start, {}, offsetOf);
           answer != answers.end() && offsetOf(*answer) < end; ++answer)
        if (answer->frames.empty())
          finder.find(*answer, unit);
    }
  }
}

std::string readableSymbol(std::string_view symbol) {
  const std::string plain(symbol.substr(0, symbol.find_first_of("@.", 1)));
  if (const std::optional<std::string> name = demangledName(plain))
    return shortSymbolName(*name);
  // The C library has a variant of such functions as memcpy for each kind of processor.
  static const std::regex variant(
      "__(?:ieee754_)?(\\w+?)_(sse|ssse3|avx|evex|erms|fma|simd|sve|generic)\\w*");
  std::smatch parts;
  return std::regex_match(plain, parts, variant) ? parts[1] : plain;
}

} // namespace tickwood
