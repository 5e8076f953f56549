#pragma once

#include "common/analysis/summary.h"

#include <functional>
#include <ostream>
#include <string>

namespace tickwood {

using OutputWriter = std::function<void(std::ostream &)>;

/// Opening /dev/stdout anew would empty a file that the shell appends to.
inline bool isStdout(const std::string &path) {
  return path.empty() || path == "-" || path == "/dev/stdout";
}

/// Lets `write` fill the file at `path`, or stdout. A file is replaced only once it is whole.
/// Throws Error unless all of it was written.
void writeOutput(const std::string &path, const OutputWriter &write);

/// Takes the width and colour of the terminal that `output` appears on. Returns whether there is
/// one.
bool fitToTerminal(SummaryOptions &view, const std::string &output);

/// Throws Error if `output` is the file `profile`.
void requireOtherFile(const std::string &output, const std::string &profile);

} // namespace tickwood
