#include "plugin/prefix_map.h"

#include "common/text/paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace tickwood {
namespace {

using llvm::StringRef;

bool takePrefixOption(StringRef &argument) {
  return argument.consume_front("-ffile-prefix-map=") ||
         argument.consume_front("-fdebug-prefix-map=");
}

bool takeDirectoryOption(StringRef &argument) {
  return argument.consume_front("-ffile-compilation-dir=") ||
         argument.consume_front("-fdebug-compilation-dir=");
}

} // namespace

PrefixMap::PrefixMap(llvm::ArrayRef<std::string> arguments) {
  StringRef directory;
  for (StringRef argument : arguments) {
    if (takePrefixOption(argument)) {
      const auto [from, to] = argument.split('=');
      mappings.insert(mappings.begin(), {from.str(), to.str()});
    } else if (takeDirectoryOption(argument)) {
      directory = argument;
    }
  }
  // The driver always tells `clang -cc1` the working directory, perhaps by way of a link.
  if (!directory.empty() &&
      !(directory.starts_with('/') && llvm::sys::fs::equivalent(directory, ".")))
    mappings.push_back({absolutePath(".") + '/', directory.rtrim('/').str() + '/'});
}

bool PrefixMap::isMapping(StringRef argument) {
  return takePrefixOption(argument) || takeDirectoryOption(argument);
}

std::string PrefixMap::realPath(StringRef file, StringRef directory,
                                StringRef workingDirectory) const {
  llvm::SmallString<256> joined(file.starts_with('/') ? "" : directory);
  llvm::sys::path::append(joined, file);
  // Several directories can map to one, so the disk decides.
  for (const auto &[from, to] : mappings)
    for (StringRef rest : {joined.str(), file})
      if (rest.consume_front(to))
        if (std::string path = absolutePath(from + rest.str(), workingDirectory);
            llvm::sys::fs::exists(path))
          return path;
  return absolutePath(joined.str(), workingDirectory);
}

std::string PrefixMap::mappedPath(StringRef absolute) const {
  for (const auto &[from, to] : mappings) {
    std::string prefix = absolutePath(from);
    if (from.ends_with('/') && prefix != "/")
      prefix += '/';
    if (absolute.consume_front(prefix))
      return to + absolute.str();
  }
  return absolute.str();
}

} // namespace tickwood
