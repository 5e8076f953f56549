#include "tools/merge.h"

#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "tools/output.h"
#include "tools/profile_input.h"
#include "tools/progress.h"
#include "tools/symbol_reader.h"

#include <optional>
#include <utility>

namespace tickwood {

void runMerge(const MergeOptions &options) {
  Profile merged;
  std::optional<std::pair<std::uint32_t, std::int64_t>> first; // A forked child starts later.
  for (Progress progress("Merging", options.files.size());
       const std::string &file : options.files) {
    const Profile profile = readProfile(file);
    if (const std::pair place{profile.totals.firstRank, profile.run.startTime};
        !first || place < *first) {
      first = place;
      for (const std::string &note : std::exchange(merged.run, profile.run).notes)
        merged.run.addNote(note);
    }
    addProcesses(merged, profile);
    progress.advance();
  }
  computeTotals(merged);
  resolveRemainingSamples(merged);
  writeOutput(options.output, [&](std::ostream &out) { out << encodeProfile(merged); });
}

} // namespace tickwood
