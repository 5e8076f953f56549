#pragma once

#include "common/model/spot.h"

#include <elfutils/libdwfl.h>

#include <memory>
#include <span>

namespace tickwood {

/// An executable or library, with its debug information wherever that is kept.
class ElfFile {
public:
  struct Symbol {
    std::uint64_t start;
    std::uint64_t size;
    std::string_view name;
    bool isGlobal;
  };

  /// Throws Error if the file cannot be read, or is not the one that ran.
  explicit ElfFile(const Binary &binary);

  /// All the names of the function at that offset, the plainest first.
  [[nodiscard]] std::span<const Symbol> symbolsAt(std::uint64_t offset) const;
  [[nodiscard]] bool followsSystemCall(std::uint64_t offset) const;

  /// Null unless Tickwood compiled some of the file and it has debug information.
  [[nodiscard]] Dwarf *debugInformation() const;
  /// Empty if `elf` has none of that name.
  static std::string_view section(Elf *elf, std::string_view name);

private:
  void readSymbols();

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session;
  Dwfl_Module *module = nullptr;
  Elf *elf = nullptr;
  std::vector<Symbol> symbols;
};

} // namespace tickwood
