#pragma once

#include <optional>
#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tickwood {

bool isFortran(const llvm::Module &module);

/// `module::procedure`, `host::internal` or the program's name, in lower case. Nothing for code
/// that Flang made up, which includes C's `main`.
std::optional<std::string> fortranName(const llvm::Function &function);

} // namespace tickwood
