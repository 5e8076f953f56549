#include "common/analysis/matching.h"

#include "common/analysis/queries.h"
#include "common/text/hash.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <algorithm>
#include <array>
#include <cmath>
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

/// A name without the numbers that an edit elsewhere shifts: those of lambdas and OpenMP regions.
struct Unnumbered {
  std::string text;
  std::vector<std::uint64_t> numbers; ///< They order the namesakes as the source does.

  Unnumbered(std::string_view name, FunctionKind kind) {
    const std::size_t label = kind == FunctionKind::OpenMp ? name.rfind(" [") : notFound;
    if (label == notFound && name.find_first_of("$'{") == notFound) {
      text = name;
      return;
    }
    for (std::size_t at = 0; at < name.size();) {
      const std::string_view rest = name.substr(at);
      if (at > label && rest.starts_with("at line ")) {
        at += std::string_view("at line ").size();
      } else if (isDigit(rest.front()) && (at > label || endsInLambda())) {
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
        entities.push_back({&function, {signature, function.kind}, file});
      entityOf.push_back(place->second);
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

void pair(Entity &a, Entity &b) {
  a.partner = &b;
  b.partner = &a;
}

/// Pairs each of `few` with one of `many`, in their order, skipping those that fit worst.
void align(const Group &few, const Group &many) {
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

/// Calls `match` with the unpaired entities of each key that both runs have, the fewer first.
void matchBy(std::array<Run, 2> &runs, auto keyOf, auto match) {
  std::unordered_map<std::string, std::array<Group, 2>> groups;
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
    const bool isFirstFewer = sides[0].size() <= sides[1].size();
    match(sides[isFirstFewer ? 0 : 1], sides[isFirstFewer ? 1 : 0]);
  }
}

} // namespace

Matching matchFunctions(const Profile &before, const Profile &after) {
  Signatures shared;
  addSharedSignatures(before.functions, shared);
  addSharedSignatures(after.functions, shared);
  std::array runs{Run(before, shared), Run(after, shared)};
  matchBy(runs, [](const Entity &entity) { return entity.signature.text; }, align);
  // What is left may have gained or lost a parameter.
  matchBy(
      runs,
      [](const Entity &entity) {
        return Unnumbered(entity.function->name, entity.function->kind).text;
      },
      [](const Group &few, const Group &many) {
        if (few.size() == 1 && many.size() == 1)
          pair(*few[0], *many[0]);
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
