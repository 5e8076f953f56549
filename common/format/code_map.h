#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// What the plugin knows about each instruction of a body. The discriminator of the instruction's
// row in the line table selects its place here. The maps lie in a section of debug information.

namespace tickwood {

inline constexpr std::string_view codeMapSection = ".debug_tickwood";

/// elfutils refuses a line table with a higher one.
inline constexpr std::uint32_t largestDiscriminator = (1 << 24) - 1;

/// Its entries refer to each other by index plus one, with 0 for none.
struct CodeMap {
  struct File {
    std::string path;
    std::uint64_t hash = 0;
  };

  /// A line of a selected function. That of an inlined one has the line that called it.
  struct Line {
    std::uint32_t caller = 0;
    std::uint64_t function = 0; ///< Its id; 0 in a body that is not selected.
    std::uint32_t file = 0;
    std::uint32_t number = 0;
  };

  struct Loop {
    std::uint32_t line = 0;
    std::uint32_t width = 0;
    std::string reason;
  };

  struct Place {
    std::uint32_t line = 0;
    std::uint32_t loop = 0;
    std::string callee; ///< For a call of something that this file does not define.
  };

  std::uint64_t symbolHash = 0;
  /// That of the first place. It differs among bodies that have one name.
  std::uint32_t firstDiscriminator = 0;
  std::vector<File> files;
  std::vector<Line> lines;
  std::vector<Loop> loops;
  std::vector<Place> places;
};

/// The linker joins what several files have appended.
void appendCodeMap(std::string &section, const CodeMap &map);

/// The maps of the symbols that `isWanted`. Throws Error if the section is damaged.
std::vector<CodeMap> readCodeMaps(std::string_view section,
                                  const std::function<bool(std::uint64_t)> &isWanted);

} // namespace tickwood
