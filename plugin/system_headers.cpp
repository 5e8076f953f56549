#include "plugin/system_headers.h"

#include "common/text/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace tickwood {
namespace {

using llvm::StringRef;

bool isInStandardPlace(StringRef path) {
  const auto has = [&](StringRef piece) { return path.contains(piece); };
  return path.starts_with("/usr/include/") || path.starts_with("/usr/local/include/") ||
         (path.starts_with("/usr/lib") && has("/include/")) || has("/include/c++/") ||
         has("/lib/clang/") || has("/lib/gcc/") || has("/sysroot/usr/include/");
}

/// nvcc passes the toolkit's headers with -I, and Clang finds them unasked.
bool isInCudaToolkit(StringRef path) {
  const std::size_t end = path.rfind("/include/");
  return end != StringRef::npos &&
         llvm::sys::fs::exists(path.take_front(end) + "/include/cuda_runtime_api.h");
}

/// The length of the innermost of `directories` that holds `file`, or 0.
std::size_t depthIn(llvm::ArrayRef<std::string> directories, StringRef file) {
  std::size_t depth = 0;
  for (const std::string &directory : directories)
    if (file.starts_with(directory) && file.substr(directory.size()).starts_with('/'))
      depth = std::max(depth, directory.size());
  return depth;
}

} // namespace

SystemHeaders::SystemHeaders(llvm::ArrayRef<std::string> arguments, StringRef directory) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    StringRef value = arguments[index];
    const bool isSystem = value.consume_front("-isystem") || value.consume_front("-idirafter") ||
                          value.consume_front("-cxx-isystem") || value.consume_front("-c-isystem");
    if (!isSystem && !value.consume_front("-I") && !value.consume_front("-iquote"))
      continue;
    if (value.empty() && index + 1 < arguments.size())
      value = arguments[++index];
    (isSystem ? systemDirectories : userDirectories).push_back(absolutePath(value, directory));
  }
  for (const char *variable : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    for (const StringRef entry : llvm::split(std::getenv(variable), ':'))
      if (!entry.empty())
        systemDirectories.push_back(absolutePath(entry, directory));
}

bool SystemHeaders::contains(StringRef file, StringRef unit) const {
  if (file == unit)
    return false;
  // As in Clang, a directory that is given both ways is a system one; but what a source file
  // finds beside itself is the user's.
  const std::size_t depth = depthIn(systemDirectories, file);
  return isInStandardPlace(file) || isInCudaToolkit(file) ||
         (depth >= depthIn(userDirectories, file) &&
          depth > depthIn(llvm::sys::path::parent_path(unit).str(), file));
}

} // namespace tickwood
