#include "plugin/settings.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>

#include <unistd.h>

namespace tickwood {

const Options &compileOptions() {
  static const Options options = [] {
    std::vector<std::string> warnings;
    Options parsed = parseOptions(environ, ReadWhen::Compiling, warnings);
    for (const std::string &warning : warnings)
      llvm::errs() << "tickwood: warning: " << warning << '\n';
    return parsed;
  }();
  return options;
}

bool hasRuntime(const llvm::Module &module) {
  const llvm::Triple target(module.getTargetTriple());
  return target.isOSLinux() &&
         (target.getArch() == llvm::Triple::x86_64 || target.getArch() == llvm::Triple::aarch64);
}

} // namespace tickwood
