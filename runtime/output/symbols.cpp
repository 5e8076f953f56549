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

void applyAnswers(Profile &profile, std::string_view answers) try {
  if (!answers.empty())
    applySymbols(profile, decodeSymbolAnswers(answers));
} catch (const Error &error) {
  profile.run.addNote(std::string("Samples have no lines: ") + error.what());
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
