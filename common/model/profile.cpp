#include "common/model/profile.h"

#include <algorithm>

namespace tickwood {

void RunInfo::addNote(const std::string &note) {
  constexpr std::size_t mostNotes = 16;
  if (const auto place = std::ranges::lower_bound(notes, note);
      notes.size() < mostNotes && (place == notes.end() || *place != note))
    notes.insert(place, note);
}

FunctionIndex FunctionTable::add(Function function) {
  const auto [entry, isNew] = indexById.try_emplace(function.id, size());
  if (isNew) {
    list.push_back(std::move(function));
    return entry->second;
  }
  Function &known = list[entry->second];
  const bool hooked = known.hooked || function.hooked;
  const bool folded = known.folded || function.folded;
  // The record of a folded function is brief, and that of a rank's detail is only an id.
  if (known.name.empty() || (function.hooked && !known.hooked))
    known = std::move(function);
  known.hooked = hooked;
  known.folded = folded;
  return entry->second;
}

std::vector<FunctionIndex> FunctionTable::add(const FunctionTable &other) {
  std::vector<FunctionIndex> indexes;
  indexes.reserve(other.size());
  for (const Function &function : other)
    indexes.push_back(add(function));
  return indexes;
}

} // namespace tickwood
