#include "common/model/symbols.h"

#include "common/model/kernels.h"
#include "common/text/hash.h"
#include "common/text/paths.h"

#include <algorithm>
#include <utility>

namespace tickwood {
namespace {

/// A little under the 1% from which a folded function must have a row, for the sampling error.
constexpr double notableShare = 0.007;
constexpr std::string_view noSymbol = "(no symbol)";

void sortAndDeduplicate(std::vector<CodeAddress> &addresses) {
  std::ranges::sort(addresses);
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
}

/// `libm.so.6` reads `libm`.
std::string libraryName(std::string_view path) {
  const std::string_view name = baseName(path);
  return name.starts_with("libtickwood") ? std::string(ownLibrary)
                                         : std::string(name.substr(0, name.find(".so")));
}

/// A C++ function that has gone on into the C library is not that library's.
bool isCpp(std::string_view name) { return name.find("::") != std::string_view::npos; }

/// Libraries keep their inner names to themselves, and users know the one that they called.
std::string outsideName(const Spot &raw, const SymbolAnswer &at, const SymbolAnswer *caller) {
  if (caller != nullptr && !caller->callee.empty() &&
      (at.symbol.empty() ||
       (raw.caller.binary != raw.address.binary && isCpp(caller->callee) == isCpp(at.symbol))))
    return caller->callee;
  return at.symbol.empty() ? std::string(noSymbol) : at.symbol;
}

/// What the answers say about one unresolved spot.
struct Meaning {
  struct Step {
    FunctionIndex function;
    const SourceFrame *frame;
  };

  std::vector<Step> chain;
  /// The first of them starts at the sample's path, or above it.
  bool startsAtPath = false;
  /// Where a body starts that had not moved the cursor.
  std::size_t calleeStart = 0;
  Spot spot; ///< Without its line, which depends on how much of the chain has rows.
  /// Nothing is known of the body's own code.
  bool lacksLines = false;
};

class Resolver {
public:
  Resolver(Profile &profile, const SymbolAnswers &symbols)
      : profile(profile), foldedSeconds(profile.functions.size()) {
    for (const auto &[id, spot] : profile.spots)
      if (const SymbolAnswer *answer = symbols.find(spot.address))
        meanings[id] = interpret(spot, *answer, symbols.find(spot.caller));
  }

  void run() {
    for (ProcessDetail &process : profile.processes) {
      weigh(process);
      for (ThreadDetail &thread : process.threads)
        resolve(thread.tree);
    }
    std::erase_if(profile.spots, [&](const auto &entry) { return meanings.contains(entry.first); });
    std::erase_if(profile.binaries, [query = queryFor(profile)](const auto &entry) {
      return !query.binaries.contains(entry.first);
    });
  }

private:
  [[nodiscard]] Meaning interpret(const Spot &raw, const SymbolAnswer &at,
                                  const SymbolAnswer *caller) const {
    Meaning meaning{.startsAtPath = caller != nullptr && !caller->frames.empty()};
    const auto follow = [&](const SymbolAnswer &answer) {
      for (const SourceFrame &frame : answer.frames)
        if (const FunctionIndex function = profile.functions.find(frame.function);
            function != noFunction)
          meaning.chain.push_back({function, &frame});
      if (answer.loop.line != 0)
        meaning.spot = {.loopFile = answer.loop.file,
                        .loopLine = answer.loop.line,
                        .vectorWidth = answer.vectorWidth,
                        .whyScalar = answer.whyScalar};
    };
    if (caller != nullptr)
      follow(*caller);
    meaning.calleeStart = meaning.chain.size();
    if (caller != &at)
      follow(at);

    Spot &spot = meaning.spot;
    // On its way out, a call passes a jump of the linker's that has no name.
    const bool isInStub =
        meaning.startsAtPath && at.symbol.empty() && raw.caller.binary == raw.address.binary;
    const bool isOutside = caller != &at && at.frames.empty() && !isInStub;
    meaning.lacksLines = caller != nullptr && caller->frames.empty();
    if (isOutside) {
      const auto binary = profile.binaries.find(raw.address.binary);
      spot.library = binary != profile.binaries.end() ? libraryName(binary->second.path) : "";
      spot.outside = spot.library == ownLibrary ? "measuring" : outsideName(raw, at, caller);
    }
    if (raw.isInKernel && spot.library != ownLibrary) {
      spot.library = kernelLibrary;
      if (!at.followsSystemCall)
        spot.outside = raw.hadFewFaults ? interruptsName : pageFaultsName;
      else if (!isOutside)
        spot.outside = "system calls";
    }
    return meaning;
  }

  [[nodiscard]] bool isFolded(FunctionIndex function) const {
    return profile.functions[function].folded;
  }

  /// Finds the folded functions that take enough of this process to have rows.
  void weigh(const ProcessDetail &process) {
    std::ranges::fill(foldedSeconds, 0);
    std::map<std::uint64_t, double> withoutLines;
    wholeSeconds = 0;
    for (const ThreadDetail &thread : process.threads)
      for (const CallPath &path : thread.tree.paths()) {
        wholeSeconds += path.metrics.self;
        for (const SpotTime &time : path.metrics.spots) {
          const auto meaning = meanings.find(time.spot);
          if (meaning == meanings.end())
            continue;
          const auto &chain = meaning->second.chain;
          for (auto step = chain.rbegin(); step != chain.rend() && isFolded(step->function); ++step)
            foldedSeconds[step->function] += time.seconds;
          if (meaning->second.lacksLines)
            withoutLines[profile.spots[time.spot].caller.binary] += time.seconds;
        }
      }
    for (const auto &[binary, seconds] : withoutLines)
      if (seconds > 10 * notableShare * wholeSeconds)
        profile.run.addNote(
            std::string(baseName(profile.binaries[binary].path)) +
            " has no usable line tables, so there are no lines, and the time of short inlined "
            "functions is in their callers. Build it through tickwood cc, and do not strip it.");
  }

  /// A row that has no code of the program's own.
  [[nodiscard]] bool isScope(FunctionIndex function) const {
    const Function &row = profile.functions[function];
    // A worksharing loop has no code of its own, and so no symbol but its name.
    return row.kind == FunctionKind::Region || row.kind == FunctionKind::Stage ||
           row.kind == FunctionKind::Io || isKernelLabel(row) ||
           (row.kind == FunctionKind::OpenMp && row.symbol == row.name);
  }

  /// Returns the path at which the chain goes on, and sets `next` to where it does.
  PathIndex align(CallTree &tree, PathIndex path, const Meaning &meaning, std::size_t &next) const {
    constexpr std::size_t deepestInBody = 64;
    const auto &chain = meaning.chain;
    std::vector<FunctionIndex> inBody;
    PathIndex body = path;
    for (; meaning.startsAtPath && body != rootPath &&
           tree[body].function != chain.front().function && inBody.size() < deepestInBody;
         body = tree[body].parent)
      inBody.push_back(tree[body].function);
    if (body == rootPath || tree[body].function != chain.front().function)
      return path;

    // The path may pass through timed copies that the address is not in, and through scopes.
    next = 1;
    bool isInChain = true;
    std::ranges::reverse(inBody);
    for (const FunctionIndex function : inBody) {
      if (!isScope(function)) {
        const auto step = std::ranges::find(chain.begin() + next, chain.end(), function,
                                            &Meaning::Step::function);
        if (!(isInChain = isInChain && step != chain.end()))
          continue;
        next = step - chain.begin() + 1;
      }
      body = tree.child(body, function);
    }
    return body;
  }

  /// Counts are exact, so a function that is not folded has its path already, or is switched off.
  std::pair<PathIndex, const SourceFrame *> destinationOf(CallTree &tree, PathIndex path,
                                                          const Meaning &meaning) const {
    const auto &chain = meaning.chain;
    if (chain.empty())
      return {path, nullptr};
    std::size_t next = 0;
    path = align(tree, path, meaning, next);
    const SourceFrame *line = chain[next > 0 ? next - 1 : 0].frame;
    std::size_t tail = chain.size();
    while (tail > 0 && isFolded(chain[tail - 1].function))
      --tail;
    for (; next < chain.size(); ++next) {
      const FunctionIndex function = chain[next].function;
      // What a folded function calls was counted below its caller, even if samples gave it a row.
      if (next < tail && isFolded(function))
        continue;
      const bool earnsRow = next >= tail && foldedSeconds[function] >= notableShare * wholeSeconds;
      const PathIndex child =
          earnsRow ? tree.child(path, function) : tree.findChild(path, function);
      // What a body does before its hook stays with the caller if the body's time was measured.
      if (child != rootPath && next == meaning.calleeStart && !earnsRow &&
          !tree[child].metrics.isEstimated())
        break;
      if (child != rootPath) {
        path = child;
        line = chain[next].frame;
      }
    }
    return {path, line};
  }

  /// With no hooks around, symbols are all that there is to make rows of.
  FunctionIndex rowFor(const Spot &spot) {
    const bool isNamed =
        spot.outside != noSymbol && spot.library != kernelLibrary && spot.library != ownLibrary;
    const std::string name = isNamed ? spot.outside : "[" + spot.library + "]";
    return profile.functions.add({.id = stableHash(name, stableHash(spot.library)),
                                  .name = name,
                                  .signature = name,
                                  .symbol = name,
                                  .file = spot.library});
  }

  std::uint64_t addSpot(Spot spot, const SourceFrame *line) {
    if (line != nullptr) {
      spot.file = line->file;
      spot.line = line->line;
      spot.fileHash = line->fileHash;
    }
    const std::uint64_t id = spot.identify();
    profile.spots.try_emplace(id, std::move(spot));
    return id;
  }

  void resolve(CallTree &tree) {
    std::map<PathIndex, std::vector<SpotTime>> resolved;
    for (PathIndex path = 1, count = tree.size(); path < count; ++path) {
      const std::vector<SpotTime> spots = std::exchange(tree.metrics(path).spots, {});
      const double running = tree[path].metrics.self -
                             tree[path].metrics.counters[Counter::OffCpu] +
                             tree[path].metrics.counters[Counter::Preempted];
      const double preemptedShare =
          running > 0 ? std::min(1.0, tree[path].metrics.counters[Counter::Preempted] / running)
                      : 0;
      for (const SpotTime &time : spots) {
        const auto meaning = meanings.find(time.spot);
        if (meaning == meanings.end()) {
          resolved[path].push_back(time);
          continue;
        }
        auto [to, line] = destinationOf(tree, path, meaning->second);
        if (const Spot &spot = meaning->second.spot;
            !spot.outside.empty() &&
            profile.functions[tree[to].function].name == uninstrumentedName)
          to = tree.child(to, rowFor(spot));
        if (line != nullptr || !meaning->second.spot.outside.empty())
          resolved[to].push_back(
              {addSpot(meaning->second.spot, line), time.seconds, time.variance});
        if (to == path)
          continue;
        Metrics &from = tree.metrics(path);
        moveSampledTime(&from, tree.metrics(to), time, time.seconds * preemptedShare);
        if (from.timed.count < from.calls)
          from.variance = std::max(from.variance - time.variance, from.variance / 1000);
      }
    }
    for (auto &[path, spots] : resolved)
      tree.metrics(path).spots = summedBySpot(std::move(spots));
  }

  Profile &profile;
  std::unordered_map<std::uint64_t, Meaning> meanings;
  std::vector<double> foldedSeconds; ///< By function.
  double wholeSeconds = 0;
};

} // namespace

void SymbolQuery::add(const SymbolQuery &other) {
  binaries.insert(other.binaries.begin(), other.binaries.end());
  addresses.insert(addresses.end(), other.addresses.begin(), other.addresses.end());
  sortAndDeduplicate(addresses);
}

const SymbolAnswer *SymbolAnswers::find(CodeAddress address) const {
  const auto found = std::ranges::lower_bound(answers, address, {}, &SymbolAnswer::address);
  return found != answers.end() && found->address == address ? &*found : nullptr;
}

SymbolQuery queryFor(const Profile &profile) {
  SymbolQuery query;
  for (const auto &[id, spot] : profile.spots)
    for (const CodeAddress address : {spot.address, spot.caller})
      if (const auto binary = profile.binaries.find(address.binary);
          binary != profile.binaries.end()) {
        query.binaries.insert(*binary);
        query.addresses.push_back(address);
      }
  sortAndDeduplicate(query.addresses);
  return query;
}

void applySymbols(Profile &profile, const SymbolAnswers &symbols) {
  for (const std::string &note : symbols.notes)
    profile.run.addNote(note);
  Resolver(profile, symbols).run();
}

} // namespace tickwood
