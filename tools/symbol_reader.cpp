#include "tools/symbol_reader.h"

#include "common/format/symbol_messages.h"
#include "common/model/merge.h"
#include "tools/programs.h"

namespace tickwood {

void resolveRemainingSamples(Profile &profile) {
  constexpr std::size_t largestAnswer = std::size_t{1} << 30;
  const SymbolQuery query = queryFor(profile);
  if (query.addresses.empty() || profile.processes.empty())
    return;
  const std::optional<std::string> answers = outputOf(
      {installPrefix() / "libexec" / symbolReaderName}, encodeSymbolQuery(query), largestAnswer);
  if (!answers)
    profile.run.addNote(
        "The debug information could not be read, so samples have no lines or names.");
  applySymbols(profile, decodeSymbolAnswers(answers.value_or("")));
  computeTotals(profile);
}

} // namespace tickwood
