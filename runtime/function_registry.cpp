#include "runtime/function_registry.h"

#include "common/hash.h"
#include "runtime/cell_table.h"

#include <atomic>

namespace tickwood::runtime {
namespace {

Function describe(const abi::Descriptor &descriptor) {
  const char *base = reinterpret_cast<const char *>(&descriptor);
  return {.id = descriptor.id != 0 ? descriptor.id : stableHash(base + descriptor.signature),
          .name{base + descriptor.signature + descriptor.nameStart, descriptor.nameSize},
          .signature = base + descriptor.signature,
          .symbol = base + descriptor.symbol,
          .file = base + descriptor.file,
          .line = descriptor.line,
          .kind = descriptor.kind,
          .hooked = !descriptor.folded,
          .folded = descriptor.folded};
}

std::atomic_ref<Key> keyIn(abi::Descriptor &descriptor) { return std::atomic_ref(descriptor.key); }

void addUncalled(FunctionTable &table, FunctionRegistry::Binary binary) {
  for (abi::Descriptor &descriptor : binary)
    if (keyIn(descriptor) == 0)
      table.add(describe(descriptor));
}

} // namespace

FunctionRegistry::FunctionRegistry() {
  const std::string name = "[paths past the cap]";
  called.add({.id = stableHash(name),
              .name = name,
              .signature = name,
              .kind = FunctionKind::Placeholder,
              .hooked = true});
}

Key FunctionRegistry::keyOf(abi::Descriptor &descriptor) {
  if (keyIn(descriptor) == 0) {
    keyIn(descriptor) = called.add(describe(descriptor)) + 1;
    std::atomic_ref(descriptor.cellOffset) = CellTable::offsetOf(keyIn(descriptor));
  }
  return keyIn(descriptor);
}

void FunctionRegistry::unload(Binary binary) {
  addUncalled(unloaded, binary);
  std::erase_if(loaded, [&](Binary other) { return other.data() == binary.data(); });
}

FunctionTable FunctionRegistry::all() const {
  FunctionTable table = called;
  table.add(unloaded);
  for (const Binary binary : loaded)
    addUncalled(table, binary);
  return table;
}

} // namespace tickwood::runtime
