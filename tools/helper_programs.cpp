#include "tools/helper_programs.h"

#include "common/text/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <vector>

#include <unistd.h>

namespace tickwood {

void runHelperProgram(const HelperProgram &helper, char **arguments) {
  std::string program = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() /
                        "libexec" / fmt::format("tickwood-{}", helper.command);
  std::vector<char *> command{program.data()};
  for (; *arguments != nullptr; ++arguments)
    command.push_back(*arguments);
  command.push_back(nullptr);
  execv(program.c_str(), command.data());
  throw Error(
      fmt::format("cannot run {}: {}", program,
                  errno == ENOENT ? "this Tickwood was built without it" : std::strerror(errno)));
}

} // namespace tickwood
