#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace tickwood {

/// What -ffile-prefix-map and its kin do to paths. Filters judge a file by where it really is, and
/// the program records only the mapped path, so that it does not depend on where it was built.
class PrefixMap {
public:
  /// From the arguments of Clang's driver or of `clang -cc1`.
  explicit PrefixMap(llvm::ArrayRef<std::string> arguments);

  /// Whether the argument is one that changes the paths in line tables.
  static bool isMapping(llvm::StringRef argument);

  /// The absolute path of a file that a line table names. The compiler runs in `workingDirectory`.
  [[nodiscard]] std::string realPath(llvm::StringRef file, llvm::StringRef directory,
                                     llvm::StringRef workingDirectory) const;
  [[nodiscard]] std::string mappedPath(llvm::StringRef absolute) const;

private:
  struct Mapping {
    std::string from;
    std::string to;
  };
  std::vector<Mapping> mappings; ///< The first that matches applies.
};

} // namespace tickwood
