#include "runtime/os/redirection.h"

#include "common/text/paths.h"
#include "runtime/os/loaded_objects.h"
#include "runtime/os/system.h"

#include <algorithm>

#include <sys/auxv.h>
#include <sys/mman.h>

namespace tickwood::runtime {
namespace {

bool definesOriginals(const LoadedObject &object) {
  return object.isCLibrary() || baseName(object.name).starts_with("libboost_context.so");
}

class Patcher {
public:
  Patcher(const LoadedObject &object, const Redirections &redirections)
      : object(object), redirections(redirections) {}

  void patchReferences() {
    const std::span all = table<const Elf64_Rela>(DT_RELA, valueOf(DT_RELASZ) / sizeof(Elf64_Rela));
    for (const std::span relocations :
         {all.subspan(std::min(valueOf(DT_RELACOUNT), all.size())),
          table<const Elf64_Rela>(DT_JMPREL, valueOf(DT_PLTRELSZ) / sizeof(Elf64_Rela))})
      for (const Elf64_Rela &relocation : relocations)
        if (const std::uintptr_t slot = object.bias + relocation.r_offset;
            ELF64_R_SYM(relocation.r_info) != 0 && slot % sizeof slot == 0 && !isCopy(relocation))
          patch(*reinterpret_cast<std::uintptr_t *>(slot), 0);
    flush();
  }

  void patchSymbols() {
    // Linkers put the strings right after the symbols.
    const std::size_t count =
        (valueOf(DT_STRTAB) - std::min(valueOf(DT_STRTAB), valueOf(DT_SYMTAB))) / sizeof(Elf64_Sym);
    for (Elf64_Sym &symbol : table<Elf64_Sym>(DT_SYMTAB, count))
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        patch(symbol.st_value, object.bias);
    flush();
  }

private:
  static bool isCopy(const Elf64_Rela &relocation) {
    return ELF64_R_TYPE(relocation.r_info) == R_X86_64_COPY ||
           ELF64_R_TYPE(relocation.r_info) == R_AARCH64_COPY;
  }

  [[nodiscard]] std::uint64_t valueOf(std::int64_t tag) const {
    if (const Elf64_Phdr *dynamic = object.header(PT_DYNAMIC))
      for (const auto *entry = reinterpret_cast<const Elf64_Dyn *>(object.rangeOf(*dynamic).start);
           entry->d_tag != DT_NULL; ++entry)
        if (entry->d_tag == tag)
          return entry->d_un.d_val;
    return 0;
  }

  /// The dynamic linker has added the bias to these addresses, except in read-only tables.
  template <typename Entry>
  [[nodiscard]] std::span<Entry> table(std::int64_t tag, std::size_t count) const {
    const std::uintptr_t address = valueOf(tag);
    if (address == 0 || object.segmentAt(address) == nullptr)
      return {};
    return {reinterpret_cast<Entry *>(address), count};
  }

  void patch(std::uintptr_t &word, std::uintptr_t bias) {
    const auto found =
        std::ranges::lower_bound(redirections, word + bias, {}, &Redirection::original);
    if (found != redirections.end() && found->original == word + bias)
      pending.emplace_back(&word, found->replacement - bias);
  }

  /// Changes the protection once for each stretch of pages.
  void flush() {
    std::ranges::sort(pending);
    const std::uintptr_t pageSize = getauxval(AT_PAGESZ);
    const auto pageOf = [&](const auto &change) {
      return reinterpret_cast<std::uintptr_t>(change.first) / pageSize * pageSize;
    };
    for (auto first = pending.begin(); first != pending.end();) {
      const int protection = protectionAt(reinterpret_cast<std::uintptr_t>(first->first), pageSize);
      const auto last = std::find_if(first + 1, pending.end(), [&](const auto &change) {
        return protectionAt(reinterpret_cast<std::uintptr_t>(change.first), pageSize) != protection;
      });
      const std::size_t size = pageOf(last[-1]) + pageSize - pageOf(*first);
      const bool isWritable = (protection & PROT_WRITE) != 0;
      if (isWritable ||
          systemCall(SYS_mprotect, pageOf(*first), size, protection | PROT_WRITE) == 0)
        std::for_each(first, last, [](const auto &change) {
          __atomic_store_n(change.first, change.second, __ATOMIC_RELAXED);
        });
      if (!isWritable)
        systemCall(SYS_mprotect, pageOf(*first), size, protection);
      first = last;
    }
    pending.clear();
  }

  [[nodiscard]] int protectionAt(std::uintptr_t address, std::uintptr_t pageSize) const {
    if (const Elf64_Phdr *relro = object.header(PT_GNU_RELRO)) {
      const auto [start, end] = object.rangeOf(*relro);
      if (AddressRange{start / pageSize * pageSize, end / pageSize * pageSize}.contains(address))
        return PROT_READ;
    }
    const std::uint32_t flags = object.segmentAt(address)->p_flags;
    return PROT_READ | ((flags & PF_W) != 0 ? PROT_WRITE : 0) |
           ((flags & PF_X) != 0 ? PROT_EXEC : 0);
  }

  const LoadedObject &object;
  const Redirections &redirections;
  std::vector<std::pair<std::uintptr_t *, std::uintptr_t>> pending;
};

} // namespace

void redirect(Redirections redirections) {
  std::vector<LoadedObject> libraries;
  forEachLoadedObject([&](const LoadedObject &object) {
    if (definesOriginals(object))
      libraries.push_back(object);
  });
  std::erase_if(redirections, [&](const Redirection &redirection) {
    return std::ranges::none_of(libraries, [&](const LoadedObject &library) {
      return library.segmentAt(redirection.original) != nullptr;
    });
  });
  if (redirections.empty())
    return;
  std::ranges::sort(redirections, {}, &Redirection::original);
  for (const LoadedObject &library : libraries)
    Patcher(library, redirections).patchSymbols();
  forEachLoadedObject([&](const LoadedObject &object) {
    if (!definesOriginals(object) && object.segmentAt(redirections.front().replacement) == nullptr)
      Patcher(object, redirections).patchReferences();
  });
}

} // namespace tickwood::runtime
