#pragma once

#include "common/profile.h"
#include "runtime/node.h"

#include <span>

namespace tickwood::runtime {

/// The function of the row that holds the call paths past the cap.
inline constexpr Key pastCapKey = 1;

/// The functions of this process. A function keeps its key across dlclose and dlopen.
class FunctionRegistry {
public:
  using Binary = std::span<abi::Descriptor>;

  FunctionRegistry();

  /// Keys follow the order of first calls, so the callees of a function tend to be neighbours and
  /// fit a short row.
  Key keyOf(abi::Descriptor &descriptor);

  void load(Binary binary) { loaded.push_back(binary); }
  /// Copies the names, which are about to be unmapped.
  void unload(Binary binary);

  /// The functions that have keys, then all others.
  [[nodiscard]] FunctionTable all() const;
  /// Where a key's function is in `all()`.
  static FunctionIndex indexOf(Key key) { return key - 1; }

private:
  FunctionTable called;
  FunctionTable unloaded;
  std::vector<Binary> loaded;
};

} // namespace tickwood::runtime
