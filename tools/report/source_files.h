#pragma once

#include "common/model/profile.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tickwood {

struct SourceFile {
  std::vector<std::string> lines; ///< As they are in the file, without their ends.
  /// Why there are no lines, or why they cannot be trusted. Otherwise empty.
  std::string caveat;

  /// Printable, with tabs expanded. The first is number 1. Empty past the end.
  [[nodiscard]] std::string line(std::uint32_t number) const;
};

/// The source files that a profile names, as far as this machine has them.
class SourceFiles {
public:
  explicit SourceFiles(const Profile &profile);

  /// A file that has moved is looked for below the working directory.
  const SourceFile &find(const std::string &path);

private:
  std::map<std::string, std::set<std::uint64_t>> hashes; ///< Several, if builds were mixed.
  std::map<std::string, SourceFile> files;
};

} // namespace tickwood
