#include "tools/output.h"

#include "common/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>

namespace tickwood {

void writeOutput(const std::string &path, const std::function<void(std::ostream &)> &write) {
  const bool isFile = !path.empty() && path != "-";
  std::ofstream file;
  if (isFile)
    file.open(path, std::ios::binary);
  else
    std::ios::sync_with_stdio(false);
  std::ostream &out = isFile ? file : std::cout;
  if (out)
    write(out);
  if (!out.flush())
    throw Error(fmt::format("cannot write {}: {}", isFile ? path : "stdout", std::strerror(errno)));
}

} // namespace tickwood
