#pragma once

#include "plugin/identity.h"

#include <vector>

namespace tickwood {

struct ScannedProgram {
  std::vector<Identity> functions; ///< Each once, in the order of file and line.
  std::size_t failedFiles = 0;
  std::size_t otherFiles = 0; ///< Fortran, CUDA and assembly, which are not read.
};

/// Compiles the files of a compile_commands.json as far as IR, and names its functions as the
/// plugin does. `jobs` is 0 for one a core. Throws Error if there is no such database.
ScannedProgram scanSources(const std::string &buildDirectory, unsigned jobs);

} // namespace tickwood
