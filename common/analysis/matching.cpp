#include "common/analysis/matching.h"

#include "common/analysis/queries.h"
#include "common/model/kernels.h"
#include "common/text/hash.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_set>

namespace tickwood {
namespace {

std::string_view signatureOf(const Function &function) {
  return function.signature.empty() ? function.name : function.signature;
}

using Signatures = std::unordered_set<std::string_view>;

void addSharedSignatures(const FunctionTable &functions, Signatures &shared) {
  std::unordered_map<std::string_view, std::string_view> files;
  for (const Function &function : functions)
    if (function.hooked &&
        files.try_emplace(signatureOf(function), function.file).first->second != function.file)
      shared.insert(signatureOf(function));
}

/// A name without the numbers that an edit elsewhere shifts: those of lambdas, and the lines of
/// OpenMP regions and kernels.
struct Unnumbered {
  std::string text;
  std::vector<std::uint64_t> numbers; ///< They order the namesakes as the source does.

  Unnumbered(std::string_view name, const Function &function) {
    const bool hasLine =
        (function.kind == FunctionKind::OpenMp || isLaunch(function)) && name.ends_with(']');
    if (!hasLine && name.find_first_of("$'{") == notFound) {
      text = name;
      return;
    }
    const std::size_t line = hasLine ? name.find_last_not_of("0123456789]") + 1 : notFound;
    for (std::size_t at = 0; at < name.size();) {
      if (constexpr std::string_view atLine = "at line "; name.substr(at).starts_with(atLine)) {
        at += atLine.size();
      } else if (isDigit(name[at]) && (at == line || endsInLambda())) {
        std::uint64_t &number = numbers.emplace_back();
        for (; at < name.size() && isDigit(name[at]); ++at)
          number = (10 * number) + (name[at] - '0');
        ++number; // 'lambda' comes before 'lambda0'.
        text += at < name.size() ? name.substr(at++, 1) : "";
      } else {
        if (text.ends_with("'lambda"))
          numbers.push_back(0);
        text += name[at++];
      }
    }
  }

private:
  [[nodiscard]] bool endsInLambda() const {
    return text.ends_with("$_") || text.ends_with("'lambda") || text.ends_with("{lambda");
  }
};

/// The functions of one run that have one signature, and file where that matters.
struct Entity {
  const Function *function = nullptr;
  Unnumbered signature;
  std::string file;
  std::uint16_t fingerprint = 0;
  std::uint64_t calls = 0;
  double seconds = 0;
  std::uint64_t callees = 0; ///< A digest of their names.
  const Entity *partner = nullptr;
  FunctionIndex index = noFunction; ///< Into Matching::functions.
};

struct Run {
  std::vector<Entity> entities;
  std::vector<std::size_t> entityOf; ///< By function.

  Run(const Profile &profile, const Signatures &shared) {
    std::unordered_map<std::string, std::size_t> places;
    for (const Function &function : profile.functions) {
      const std::string signature(signatureOf(function));
      const std::string file(shared.contains(signature) ? baseName(function.file) : "");
      const auto [place, isNew] =
          places.try_emplace((signature + '\n').append(file), entities.size());
      if (isNew)
        entities.push_back({&function, {signature, function}, file});
      entityOf.push_back(place->second);
      entities[place->second].fingerprint += function.fingerprint;
    }
    const CallTree &tree = profile.totals.tree;
    for (const FunctionStatistics &statistics : functionStatistics(tree, pathTimes(tree))) {
      Entity &entity = entities[entityOf[statistics.function]];
      entity.calls += statistics.calls;
      entity.seconds += perRank(statistics.total.seconds, profile.totals);
    }
    for (const CallPath &path : tree.paths().subspan(1))
      if (path.parent != rootPath)
        if (Entity &caller = entities[entityOf[tree[path.parent].function]];
            !caller.signature.numbers.empty())
          caller.callees += stableHash(entities[entityOf[path.function]].signature.text);
  }
};

/// How unlike two functions behaved, from 0 to about 3.
double unlikeness(const Entity &a, const Entity &b) {
  constexpr double tieBreak = 0.01;
  return (a.calls != b.calls ? 1 : 0) + (a.callees != b.callees ? 1 : 0) +
         ratio(std::abs(a.seconds - b.seconds), a.seconds + b.seconds) +
         (a.signature.numbers != b.signature.numbers ? tieBreak : 0);
}

using Group = std::vector<Entity *>;
/// A group of each run.
using Sides = std::array<Group, 2>;

void pair(Entity &a, Entity &b) {
  a.partner = &b;
  b.partner = &a;
}

/// Pairs each of the smaller group with one of the other, in order, skipping those that fit worst.
void align(const Sides &sides) {
  const auto &[few, many] = std::ranges::minmax(sides[0], sides[1], {}, &Group::size);
  if (few.empty())
    return;
  // Thousands of namesakes would take quadratic time, so then the last of `many` stay unpaired.
  constexpr std::size_t mostComparisons = 1 << 22;
  const std::size_t spare = std::min(many.size() - few.size(), mostComparisons / few.size());
  // costs[skipped] is for the first `row` of `few` against the first `row + skipped` of `many`.
  std::vector<double> costs(spare + 1);
  std::vector<std::vector<bool>> skips(few.size(), std::vector<bool>(spare + 1));
  for (std::size_t row = 0; row < few.size(); ++row)
    for (std::size_t skipped = 0; skipped <= spare; ++skipped) {
      costs[skipped] += unlikeness(*few[row], *many[row + skipped]);
      if (skipped > 0 && costs[skipped - 1] <= costs[skipped]) {
        costs[skipped] = costs[skipped - 1];
        skips[row][skipped] = true;
      }
    }
  for (std::size_t row = few.size(), skipped = spare; row-- > 0;) {
    while (skips[row][skipped])
      --skipped;
    pair(*few[row], *many[row + skipped]);
  }
}

/// Those whose code is unchanged find each other first. The rest are paired only between the same
/// two of those, so that one that was removed is not taken for one that was added elsewhere.
void matchNamesakes(const Sides &sides) {
  std::map<std::uint16_t, Sides> byCode;
  for (const std::size_t side : {0, 1})
    for (Entity *entity : sides[side])
      if (entity->fingerprint != 0)
        byCode[entity->fingerprint][side].push_back(entity);
  for (const auto &[fingerprint, alike] : byCode)
    if (alike[0].size() == alike[1].size())
      align(alike);

  std::map<const Entity *, Sides> byUnchangedAbove;
  for (const std::size_t side : {0, 1})
    for (const Entity *above = nullptr; Entity * entity : sides[side])
      if (entity->partner == nullptr)
        byUnchangedAbove[above][side].push_back(entity);
      else
        above = side == 0 ? entity : entity->partner;
  for (const auto &[above, between] : byUnchangedAbove)
    align(between);
}

/// Calls `match` with the unpaired entities of each key that both runs have, in order of number.
void matchBy(std::array<Run, 2> &runs, auto keyOf, auto match) {
  std::unordered_map<std::string, Sides> groups;
  for (const std::size_t side : {0, 1})
    for (Entity &entity : runs[side].entities)
      if (entity.partner == nullptr)
        groups[keyOf(entity) + '\n' + entity.file][side].push_back(&entity);
  for (auto &[key, sides] : groups) {
    if (sides[0].empty() || sides[1].empty())
      continue;
    for (Group &group : sides)
      std::ranges::sort(group, {}, [](const Entity *entity) -> const std::vector<std::uint64_t> & {
        return entity->signature.numbers;
      });
    match(sides);
  }
}

} // namespace

Matching matchFunctions(const Profile &before, const Profile &after) {
  Signatures shared;
  addSharedSignatures(before.functions, shared);
  addSharedSignatures(after.functions, shared);
  std::array runs{Run(before, shared), Run(after, shared)};
  matchBy(runs, [](const Entity &entity) { return entity.signature.text; }, matchNamesakes);
  // What is left may have gained or lost a parameter.
  matchBy(
      runs,
      [](const Entity &entity) { return Unnumbered(entity.function->name, *entity.function).text; },
      [](const Sides &sides) {
        const auto &[a, b] = sides;
        if (a.size() == 1 && b.size() == 1 && a[0]->signature.text != b[0]->signature.text)
          pair(*a[0], *b[0]);
      });

  // The later run goes first, so that its spelling stands. Ids become indexes, since
  // FunctionTable::add joins the functions that have one id.
  Matching matching;
  Signatures renumbered;
  const auto add = [&](const Profile &profile, Run &run, std::vector<FunctionIndex> &indexes) {
    for (FunctionIndex index = 0; index < profile.functions.size(); ++index) {
      Entity &entity = run.entities[run.entityOf[index]];
      Function function = profile.functions[index];
      if (entity.index == noFunction && entity.partner != nullptr)
        entity.index = entity.partner->index;
      if (&run == &runs[1] && !entity.signature.numbers.empty())
        renumbered.insert(signatureOf(*entity.function));
      else if (entity.partner == nullptr && renumbered.contains(signatureOf(function)))
        function.name += " [in A]"; // Another has taken its number.
      function.id = std::min(entity.index, matching.functions.size());
      indexes.push_back(entity.index = matching.functions.add(std::move(function)));
    }
  };
  add(after, runs[1], matching.after);
  add(before, runs[0], matching.before);
  return matching;
}

} // namespace tickwood
