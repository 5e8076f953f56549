#pragma once

#include "plugin/copies.h"
#include "plugin/locations.h"
#include "plugin/loop_remarks.h"

#include "common/format/code_map.h"

namespace llvm {
class DIFile;
class LoopInfo;
} // namespace llvm

namespace tickwood {

/// Writes the CodeMap of each body of a module.
class CodeMapper {
public:
  CodeMapper(llvm::Module &module, const LoopRemarks &remarks)
      : module(module), remarks(remarks), foldedIds(module) {}

  /// Also sets the discriminator of each instruction.
  void add(llvm::Function &body, const Copies &copies, const llvm::LoopInfo &loops);
  void emitSection();

private:
  class BodyMapper;

  const CodeMap::File &describe(const llvm::DIFile &file);

  llvm::Module &module;
  const LoopRemarks &remarks;
  FoldedIds foldedIds;
  llvm::DenseMap<const llvm::DIFile *, CodeMap::File> files;
  std::string section;
};

} // namespace tickwood
