#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

/// What a compiler's command line asks for, response files included. Positions index the command.
struct CompilerJob {
  std::size_t compiler = 0; ///< What comes before is a launcher, as in `ccache clang`.
  std::size_t firstOption = 0;
  std::size_t firstMpiLibrary = 0; ///< The command's size if there is none.
  bool isFortran = false;
  bool isMpiWrapper = false;
  bool isNvcc = false;

  bool hasInputs = false;
  bool hasSource = false; ///< Assembly aside.
  bool hasAssembly = false;
  bool generatesCode = true;
  bool links = false;
  bool linksPartly = false; ///< `-r`
  bool isStatic = false;
  bool isUnoptimised = false; ///< By request; linkers optimise by default.
  bool usesLto = false;
  bool keepsNativeCode = false; ///< Beside the bitcode, so that a link can do without LTO.
  bool usesLld = false;

  static CompilerJob of(const std::vector<std::string> &command);
};

/// How many words at the start of `command` only set up what follows: `env LC_ALL=C`, `nice -n 5`.
std::size_t prefixLength(const std::vector<std::string> &command);

} // namespace tickwood
