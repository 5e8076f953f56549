#include "runtime/output/symbols.h"

#include "common/format/symbol_messages.h"
#include "common/text/paths.h"
#include "runtime/os/loaded_objects.h"
#include "runtime/os/private_process.h"

namespace tickwood::runtime {
namespace {

constinit const std::string *symbolReader = nullptr;

std::string answer(const SymbolQuery &query) {
  return query.addresses.empty() ? ""
                                 : runProgram(*symbolReader, encodeSymbolQuery(query)).value_or("");
}

SymbolAnswers decodeAnswers(std::string_view answers) try {
  return decodeSymbolAnswers(answers);
} catch (const Error &error) {
  return {.notes{std::string("Samples have no lines: ") + error.what()}};
}

void applyAnswers(Profile &profile, std::string_view answers) {
  if (!answers.empty())
    applySymbols(profile, decodeAnswers(answers));
}

bool coversMostTime(const SymbolAnswers &known, const Profile &profile) {
  const auto isKnown = [&](CodeAddress address) {
    return address.binary == 0 || known.find(address) != nullptr;
  };
  double whole = 0;
  double unknown = 0;
  for (const ThreadDetail &thread : profile.processes.front().threads)
    for (const CallPath &path : thread.tree.paths()) {
      whole += path.metrics.self;
      for (const SpotTime &time : path.metrics.spots)
        if (const Spot &spot = profile.spots.at(time.spot);
            !isKnown(spot.address) || !isKnown(spot.caller))
          unknown += time.seconds;
    }
  return unknown <= whole / 100;
}

} // namespace

void findSymbolReader() {
  const std::string_view runtime = objectAt(&symbolReader).name;
  // A static program holds the runtime itself.
  const std::string prefix =
      runtime.empty() ? TICKWOOD_PREFIX : absolutePath("../..", absolutePath(runtime));
  symbolReader = new std::string(prefix + "/libexec/" + std::string(symbolReaderName));
}

void resolveSamples(Profile &profile) { applyAnswers(profile, answer(queryFor(profile))); }

void resolveMostSamples(Profile &profile) {
  static auto *known = new SymbolAnswers;
  if (!coversMostTime(*known, profile))
    *known = decodeAnswers(answer(queryFor(profile)));
  applySymbols(profile, *known);
}

void resolveSamples(Profile &profile, const RankTree &ranks) {
  SymbolQuery query = queryFor(profile);
  for (const std::uint32_t child : ranks.children())
    query.add(decodeSymbolQuery(ranks.receiveText(child)));
  std::string answers;
  if (ranks.isRoot())
    answers = answer(query);
  else
    ranks.send(ranks.parent(), encodeSymbolQuery(query));
  ranks.broadcast(answers);
  applyAnswers(profile, answers);
}

} // namespace tickwood::runtime
