#include "runtime/output/summary_output.h"

#include "common/analysis/narrowing.h"
#include "common/analysis/summary.h"
#include "common/analysis/text_table.h"
#include "common/model/merge.h"
#include "runtime/os/files.h"
#include "runtime/os/streams.h"
#include "runtime/state/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include <fcntl.h>
#include <sys/ioctl.h>

namespace tickwood::runtime {
namespace {

/// Negative for a file.
int summaryDescriptor() {
  const std::string &summary = options().summary;
  if (summary == "stdout")
    return STDOUT_FILENO;
  return summary == "stderr" ? STDERR_FILENO : -1;
}

SummaryOptions fitTerminal() {
  SummaryOptions summary;
  if (winsize size{};
      systemCall(SYS_ioctl, summaryDescriptor(), TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    summary.width = size.ws_col;
    summary.colour = isColourAllowed();
  }
  return summary;
}

} // namespace

std::string summaryOf(Profile &profile, const std::string &path, std::string_view timelineNotes) {
  if (options().summary == "none")
    return "";
  // Hidden functions are folded in the threads' trees.
  const bool needsTrees = std::ranges::any_of(profile.functions, isLeftOut);
  if (profile.totals.ranks == 0)
    computeTotals(profile, needsTrees ? LoneTree::Copy : LoneTree::Move);
  std::string text = formatSummary(profile, fitTerminal());
  text += timelineNotes;
  return path.empty() ? text : text.append(fmt::format("Profile: {}\n", path));
}

void printSummary(std::string_view text) {
  const std::string &summary = options().summary;
  if (text.empty() || summary == "none")
    return;
  if (summaryDescriptor() >= 0) {
    writeToStream(summaryDescriptor(), text);
    return;
  }
  File file(summary, O_WRONLY | O_CREAT | O_TRUNC);
  file.write(text);
  if (const int error = file.close(); error != 0) {
    tell(fmt::format("warning: cannot write the summary to {}: {}", summary, errorText(error)));
    writeToStream(STDERR_FILENO, text);
  }
}

void flushProgramsOutput() {
  // A thread that is still running may hold the stream for ever.
  if (options().summary == "none" || ftrylockfile(stdout) != 0)
    return;
  fflush_unlocked(stdout);
  funlockfile(stdout);
}

} // namespace tickwood::runtime
