#pragma once

#include "common/abi/abi.h"
#include "plugin/copies.h"

#include <llvm/ADT/MapVector.h>

namespace llvm {
class Constant;
class Function;
class TargetLibraryInfo;
class Value;
} // namespace llvm

namespace tickwood {

/// Decides which counters and sites a body's block has, and where its code uses them.
class BodyPlan {
public:
  struct Count {
    llvm::Instruction *at;
    llvm::Value *amount; ///< Null for 1.
  };

  struct CursorMove {
    llvm::Instruction *call;
    std::uint32_t site;
  };

  BodyPlan(llvm::Function &body, Copies &copies, const llvm::TargetLibraryInfo &libraryInfo);

  /// Adds the copy's site if it has none yet.
  std::uint32_t siteOf(std::uint32_t copy);
  [[nodiscard]] bool usesBlock() const { return !counts.empty() || !sites.empty(); }

  /// The abi::Descriptor. Call it once all sites are known.
  [[nodiscard]] llvm::Constant &emitDescriptor() const;

  /// One for each counter, in order.
  llvm::SmallVector<Count> counts;
  llvm::SmallVector<CursorMove> cursorMoves;

private:
  enum class Growth : bool { ByOne, ByMany };

  void planCounts(Growth growth);
  void addTerm(std::uint32_t counter, const llvm::CallInst &probe);
  void planCursorMoves(const llvm::TargetLibraryInfo &libraryInfo);
  [[nodiscard]] llvm::Constant *emitLayout() const;

  llvm::Function &body;
  Copies &copies;
  std::uint32_t singleCounterCount = 0;
  /// Weights, by counter, copy and quantity.
  llvm::MapVector<std::tuple<std::uint32_t, std::uint32_t, abi::Quantity>, std::int32_t> terms;
  llvm::MapVector<std::uint32_t, std::uint32_t> sites; ///< By copy.
};

} // namespace tickwood
