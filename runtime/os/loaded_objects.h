#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <link.h>

namespace tickwood::runtime {

struct AddressRange {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;

  [[nodiscard]] bool contains(std::uintptr_t address) const {
    return address >= start && address < end;
  }
};

/// The executable or a library, as it lies in memory. It is valid until that is unloaded.
struct LoadedObject {
  std::string_view name; ///< Empty for the executable.
  std::uintptr_t bias = 0;
  std::span<const Elf64_Phdr> headers;

  /// Null if it has none.
  [[nodiscard]] const Elf64_Phdr *header(std::uint32_t type) const;
  [[nodiscard]] const Elf64_Phdr *segmentAt(std::uintptr_t address) const;
  [[nodiscard]] AddressRange rangeOf(const Elf64_Phdr &header) const {
    return {bias + header.p_vaddr, bias + header.p_vaddr + header.p_memsz};
  }
  [[nodiscard]] AddressRange extent() const;
  [[nodiscard]] std::string buildId() const;
  [[nodiscard]] bool isCLibrary() const;
  /// By its unwinding tables; empty if they do not say.
  [[nodiscard]] AddressRange functionAt(std::uintptr_t address) const;
};

/// Takes the dynamic linker's lock, under which the program's code can run. Hold no other.
void forEachLoadedObject(const std::function<void(const LoadedObject &)> &visit);

/// One without headers if there is none.
LoadedObject objectAt(const void *address);

inline bool isInCLibrary(const void *address) { return objectAt(address).isCLibrary(); }

} // namespace tickwood::runtime
