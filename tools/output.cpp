#include "tools/output.h"

#include "common/analysis/text_table.h"
#include "common/text/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <sys/ioctl.h>
#include <unistd.h>

namespace tickwood {
namespace {

namespace fs = std::filesystem;

void fill(std::ostream &&out, const std::string &name, const OutputWriter &write) {
  if (out)
    write(out);
  if (!out.flush())
    throw Error(fmt::format("cannot write {}: {}", name, std::strerror(errno)));
}

void replaceFile(const std::string &path, const fs::file_status &status,
                 const OutputWriter &write) {
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = target.parent_path() / fmt::format(".tickwood-{}.part", getpid());
  try {
    fill(std::ofstream(draft, std::ios::binary), path, write);
    if (fs::exists(status))
      fs::permissions(draft, status.permissions());
    fs::rename(draft, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

} // namespace

void writeOutput(const std::string &path, const OutputWriter &write) {
  if (isStdout(path)) {
    std::ios::sync_with_stdio(false);
    fill(std::move(std::cout), "stdout", write);
  } else if (const fs::file_status status = fs::status(path);
             fs::is_other(status) || fs::is_directory(status)) {
    fill(std::ofstream(path, std::ios::binary), path, write);
  } else {
    replaceFile(path, status, write);
  }
}

bool fitToTerminal(SummaryOptions &view, const std::string &output) {
  winsize size{};
  if (!isStdout(output) || ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
    return false;
  if (size.ws_col > 0)
    view.width = size.ws_col;
  view.colour = isColourAllowed();
  return true;
}

void requireOtherFile(const std::string &output, const std::string &profile) {
  if (std::error_code ignored; fs::equivalent(profile, output, ignored))
    throw Error("the report would overwrite its own profile, " + profile + "; choose another -o");
}

} // namespace tickwood
