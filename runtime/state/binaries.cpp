#include "runtime/state/binaries.h"

#include "common/text/hash.h"
#include "common/text/paths.h"
#include "runtime/os/clock.h"

#include <algorithm>
#include <climits>

#include <fcntl.h>

namespace tickwood::runtime {

BinaryHistory::BinaryHistory() : executable(PATH_MAX, '\0'), startDirectory(absolutePath(".")) {
  executable.resize(std::max(0L, systemCall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe",
                                            executable.data(), executable.size())));
}

std::vector<BinaryHistory::Mapping> BinaryHistory::survey() const {
  const auto now = static_cast<std::int64_t>(clock::nanosecondsSince1970() / 1'000'000'000);
  std::vector<Mapping> mappings;
  forEachLoadedObject([&](const LoadedObject &object) {
    Binary binary{.path = object.name.empty() ? executable : std::string(object.name),
                  .buildId = object.buildId(),
                  .loadedAt = now};
    // The kernel's own has no directory.
    if (binary.path.find('/') != std::string::npos)
      binary.path = absolutePath(binary.path, startDirectory);
    binary.id = stableHash(binary.path, stableHash(binary.buildId));
    mappings.push_back({std::move(binary), object.extent(), object.bias, currentEra});
  });
  return mappings;
}

void BinaryHistory::noteUnloaded(std::vector<Mapping> before, const std::vector<Mapping> &after) {
  const auto isLike = [](const Mapping &mapping) {
    return [&](const Mapping &other) {
      return other.bias == mapping.bias && other.binary.id == mapping.binary.id;
    };
  };
  std::erase_if(
      before, [&](const Mapping &mapping) { return std::ranges::any_of(after, isLike(mapping)); });
  for (Mapping &mapping : before) {
    // A library that is opened and closed in a loop takes one entry.
    if (!unloaded.empty() && isLike(mapping)(unloaded.back()))
      unloaded.pop_back();
    mapping.lastEra = currentEra;
    unloaded.push_back(std::move(mapping));
  }
  currentEra += before.empty() ? 0 : 1;
}

const BinaryHistory::Mapping *BinaryHistory::find(std::uintptr_t address, std::uint32_t era,
                                                  const std::vector<Mapping> &present) const {
  const std::span<const Mapping> later(
      std::ranges::lower_bound(unloaded, era, {}, &Mapping::lastEra), unloaded.end());
  for (const std::span mappings : {later, std::span(present)})
    for (const Mapping &mapping : mappings)
      if (mapping.range.contains(address))
        return &mapping;
  return nullptr;
}

} // namespace tickwood::runtime
