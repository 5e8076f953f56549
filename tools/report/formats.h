#pragma once

// The formats of `tickwood report`, each in the file of its name. docs/formats.md describes them.

#include "common/analysis/summary.h"

#include <ostream>

namespace tickwood {

/// How to show a profile. Each format takes from it what it can use.
using View = SummaryOptions;

/// The longest name in a table whose rows are not cut to the terminal's width.
inline constexpr std::size_t tableNameLimit = 60;

void writeText(const Profile &profile, const View &view, std::ostream &out);
void writeLines(const Profile &profile, const View &view, std::ostream &out);
void writeStages(const Profile &profile, const View &view, std::ostream &out);
void writeRanks(const Profile &profile, const View &view, std::ostream &out);
void writeJson(const Profile &profile, const View &view, std::ostream &out);
void writeCsv(const Profile &profile, const View &view, std::ostream &out);
void writePathCsv(const Profile &profile, const View &view, std::ostream &out);
void writeXml(const Profile &profile, const View &view, std::ostream &out);
void writeFolded(const Profile &profile, const View &view, std::ostream &out);
void writeMathematica(const Profile &profile, const View &view, std::ostream &out);
void writePprof(const Profile &profile, const View &view, std::ostream &out);
void writeHatchet(const Profile &profile, const View &view, std::ostream &out);

/// The callees of each path of `tree`, in the order that `view` asks for.
inline ChildLists sortedCallees(const Profile &profile, const CallTree &tree, const View &view) {
  return {tree, sortWeights(profile, tree, view.sort.value_or(SortKey::Total))};
}

/// The functions of `tree`, likewise.
inline std::vector<FunctionStatistics> sortedFunctions(const Profile &profile, const CallTree &tree,
                                                       const View &view) {
  std::vector<FunctionStatistics> functions = functionStatistics(tree, pathTimes(tree));
  sortFunctions(functions, profile.functions, view.sort.value_or(SortKey::Self));
  return functions;
}

} // namespace tickwood
