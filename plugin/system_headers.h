#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace tickwood {

/// Tells a compile's system headers from the user's own files.
class SystemHeaders {
public:
  /// From the arguments of Clang's driver or of `clang -cc1`, which runs in `directory`.
  SystemHeaders(llvm::ArrayRef<std::string> arguments, llvm::StringRef directory);

  /// Both paths are absolute; `unit` is the file being compiled.
  [[nodiscard]] bool contains(llvm::StringRef file, llvm::StringRef unit) const;

private:
  std::vector<std::string> systemDirectories;
  std::vector<std::string> userDirectories;
};

} // namespace tickwood
