#include "tools/symbols/elf_file.h"

#include "common/abi/abi.h"
#include "common/text/error.h"

#include <elfutils/libdwelf.h>

#include <algorithm>
#include <cstring>

#include <sys/stat.h>

namespace tickwood {
namespace {

constexpr Dwfl_Callbacks callbacks{.find_elf = dwfl_build_id_find_elf,
                                   .find_debuginfo = dwfl_standard_find_debuginfo,
                                   .section_address = dwfl_offline_section_address};

} // namespace

ElfFile::ElfFile(const Binary &binary) : session(dwfl_begin(&callbacks), dwfl_end) {
  struct stat status{};
  if (stat(binary.path.c_str(), &status) != 0)
    throw Error(std::strerror(errno));
  if (!S_ISREG(status.st_mode))
    throw Error("it is not a file");
  module = dwfl_report_elf(session.get(), "", binary.path.c_str(), -1, 0, /*add_p_vaddr=*/true);
  dwfl_report_end(session.get(), nullptr, nullptr);
  Dwarf_Addr bias = 0;
  if (module == nullptr || (elf = dwfl_module_getelf(module, &bias)) == nullptr)
    throw Error(dwfl_errmsg(-1));

  const void *id = nullptr;
  const ssize_t size = std::max<ssize_t>(dwelf_elf_gnu_build_id(elf, &id), 0);
  if (std::string_view(static_cast<const char *>(id), size) != binary.buildId ||
      (size == 0 && status.st_mtime > binary.loadedAt))
    throw Error("it has been rebuilt since the run began");
  readSymbols();
}

void ElfFile::readSymbols() {
  for (int index = 1, count = dwfl_module_getsymtab(module); index < count; ++index) {
    GElf_Sym symbol{};
    GElf_Addr address = 0;
    const char *name =
        dwfl_module_getsym_info(module, index, &symbol, &address, nullptr, nullptr, nullptr);
    if (name != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0)
      symbols.push_back({address, symbol.st_size, name, GELF_ST_BIND(symbol.st_info) != STB_LOCAL});
  }
  std::ranges::sort(symbols, {}, [](const Symbol &symbol) {
    return std::tuple{symbol.start, !symbol.isGlobal, symbol.name.starts_with("__"),
                      symbol.name.substr(0, symbol.name.find('@')).size()};
  });
}

std::span<const ElfFile::Symbol> ElfFile::symbolsAt(std::uint64_t offset) const {
  const auto end = std::ranges::upper_bound(symbols, offset, {}, &Symbol::start);
  if (end == symbols.begin() || offset - end[-1].start >= end[-1].size)
    return {};
  return {std::ranges::lower_bound(symbols, end[-1].start, {}, &Symbol::start), end};
}

bool ElfFile::followsSystemCall(std::uint64_t offset) const {
  using namespace std::string_view_literals;
  GElf_Ehdr header{};
  const std::string_view call =
      gelf_getehdr(elf, &header) != nullptr && header.e_machine == EM_AARCH64 ? "\x01\x00\x00\xd4"sv
                                                                              : "\x0f\x05"sv;
  std::size_t fileSize = 0;
  const char *bytes = elf_rawfile(elf, &fileSize);
  const std::uint64_t start = offset - call.size();
  GElf_Phdr segment{};
  for (int index = 0; bytes != nullptr && gelf_getphdr(elf, index, &segment) != nullptr; ++index)
    if (const std::uint64_t inFile = start - segment.p_vaddr + segment.p_offset;
        segment.p_type == PT_LOAD && start - segment.p_vaddr < segment.p_filesz &&
        inFile < fileSize)
      return std::string_view(bytes, fileSize).substr(inFile).starts_with(call);
  return false;
}

Dwarf *ElfFile::debugInformation() const {
  Dwarf_Addr bias = 0;
  return section(elf, abi::recordSection).empty() ? nullptr : dwfl_module_getdwarf(module, &bias);
}

std::string_view ElfFile::section(Elf *elf, std::string_view name) {
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header{};
    const char *own = gelf_getshdr(section, &header) != nullptr
                          ? elf_strptr(elf, names, header.sh_name)
                          : nullptr;
    if (own == nullptr || own != name ||
        ((header.sh_flags & SHF_COMPRESSED) != 0 && elf_compress(section, 0, 0) < 0))
      continue;
    if (const Elf_Data *data = elf_getdata(section, nullptr);
        data != nullptr && data->d_buf != nullptr)
      return {static_cast<const char *>(data->d_buf), data->d_size};
  }
  return {};
}

} // namespace tickwood
