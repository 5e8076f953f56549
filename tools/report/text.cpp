#include "common/summary.h"
#include "tools/report/formats.h"

#include <iostream>

#include <sys/ioctl.h>
#include <unistd.h>

namespace tickwood {

void writeText(const Profile &profile, std::ostream &out) {
  SummaryOptions options;
  if (winsize terminal{};
      &out == &std::cout && ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0)
    options.width = terminal.ws_col;
  out << formatSummary(profile, options);
}

} // namespace tickwood
