#pragma once

namespace llvm {
class Instruction;
} // namespace llvm

namespace tickwood {

/// The floating-point operations that an instruction stands for.
unsigned flopsOf(const llvm::Instruction &instruction);

} // namespace tickwood
