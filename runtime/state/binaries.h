#pragma once

#include "common/model/spot.h"
#include "runtime/os/loaded_objects.h"

#include <atomic>

namespace tickwood::runtime {

/// Which file lay at which address, and when. A new era begins whenever one is unloaded.
class BinaryHistory {
public:
  struct Mapping {
    Binary binary;
    AddressRange range;
    std::uintptr_t bias = 0;
    std::uint32_t lastEra = 0;
  };

  /// As the process starts, when its own file can still be found.
  BinaryHistory();

  /// Those that are loaded now. See forEachLoadedObject for the locks.
  [[nodiscard]] std::vector<Mapping> survey() const;

  // Process::mutex guards these two.

  /// Takes the surveys from before and after a library was closed.
  void noteUnloaded(std::vector<Mapping> before, const std::vector<Mapping> &after);
  /// Null if nothing is known to have been there.
  [[nodiscard]] const Mapping *find(std::uintptr_t address, std::uint32_t era,
                                    const std::vector<Mapping> &present) const;

  [[nodiscard]] std::uint32_t era() const { return currentEra; }

private:
  std::string executable;
  std::string startDirectory;
  std::vector<Mapping> unloaded;
  std::atomic<std::uint32_t> currentEra = 0;
};

} // namespace tickwood::runtime
