#include "runtime/os/loaded_objects.h"

#include "common/text/paths.h"

#include <algorithm>
#include <array>

namespace tickwood::runtime {

const Elf64_Phdr *LoadedObject::header(std::uint32_t type) const {
  const auto found = std::ranges::find(headers, type, &Elf64_Phdr::p_type);
  return found != headers.end() ? &*found : nullptr;
}

const Elf64_Phdr *LoadedObject::segmentAt(std::uintptr_t address) const {
  for (const Elf64_Phdr &segment : headers)
    if (segment.p_type == PT_LOAD && rangeOf(segment).contains(address))
      return &segment;
  return nullptr;
}

AddressRange LoadedObject::extent() const {
  AddressRange whole{.start = ~std::uintptr_t{0}};
  for (const Elf64_Phdr &segment : headers)
    if (segment.p_type == PT_LOAD)
      whole = {std::min(whole.start, rangeOf(segment).start),
               std::max(whole.end, rangeOf(segment).end)};
  return whole;
}

std::string LoadedObject::buildId() const {
  for (const Elf64_Phdr &notes : headers) {
    const std::size_t alignment = std::max<std::size_t>(notes.p_align, 4);
    const auto aligned = [&](std::uintptr_t at) {
      return (at + alignment - 1) / alignment * alignment;
    };
    for (auto [at, end] = rangeOf(notes);
         notes.p_type == PT_NOTE && at + sizeof(Elf64_Nhdr) <= end;) {
      const auto &note = *reinterpret_cast<const Elf64_Nhdr *>(at);
      const std::string_view owner(reinterpret_cast<const char *>(&note + 1), note.n_namesz);
      const std::uintptr_t text = aligned(at + sizeof note + note.n_namesz);
      at = aligned(text + note.n_descsz);
      if (note.n_type == NT_GNU_BUILD_ID && at <= aligned(end) && owner.starts_with("GNU"))
        return {reinterpret_cast<const char *>(text), note.n_descsz};
    }
  }
  return {};
}

bool LoadedObject::isCLibrary() const {
  return baseName(name).starts_with("libc.so") || baseName(name).starts_with("libpthread.so");
}

AddressRange LoadedObject::functionAt(std::uintptr_t address) const {
  // .eh_frame_hdr, with the encodings that every linker uses.
  struct Index {
    std::array<std::uint8_t, 4> versionAndEncodings;
    std::int32_t frames;
    std::uint32_t count;
  };
  struct Entry {
    std::int32_t function;
    std::int32_t frame;
  };
  constexpr std::array<std::uint8_t, 4> usual{1, 0x1b, 0x03, 0x3b};
  const Elf64_Phdr *table = header(PT_GNU_EH_FRAME);
  const Elf64_Phdr *segment = segmentAt(address);
  if (table == nullptr || segment == nullptr || table->p_memsz < sizeof(Index))
    return {};
  const std::uintptr_t base = rangeOf(*table).start;
  const auto &index = *reinterpret_cast<const Index *>(base);
  if (index.versionAndEncodings != usual)
    return {};
  const std::span entries(reinterpret_cast<const Entry *>(&index + 1), index.count);
  const auto startOf = [&](const Entry &entry) { return base + entry.function; };
  const auto next = std::ranges::upper_bound(entries, address, {}, startOf);
  if (next == entries.begin())
    return {};
  return {startOf(next[-1]), next != entries.end() ? startOf(*next) : rangeOf(*segment).end};
}

void forEachLoadedObject(const std::function<void(const LoadedObject &)> &visit) {
  // An exception must not pass through the C library, which would keep its lock.
  const auto visitOne = [](dl_phdr_info *info, std::size_t /*size*/, void *data) noexcept {
    try {
      (*static_cast<std::remove_reference_t<decltype(visit)> *>(data))(
          {info->dlpi_name != nullptr ? info->dlpi_name : "",
           info->dlpi_addr,
           {info->dlpi_phdr, info->dlpi_phnum}});
    } catch (const std::bad_alloc &) {
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(visitOne, const_cast<void *>(static_cast<const void *>(&visit)));
}

LoadedObject objectAt(const void *address) {
  LoadedObject found;
  forEachLoadedObject([&](const LoadedObject &object) {
    if (object.segmentAt(reinterpret_cast<std::uintptr_t>(address)) != nullptr)
      found = object;
  });
  return found;
}

} // namespace tickwood::runtime
