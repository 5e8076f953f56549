#pragma once

#include "common/filter/filter.h"
#include "plugin/identity.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <span>

namespace llvm {
class CallBase;
class Module;
} // namespace llvm

namespace tickwood {

enum class Keeping : std::uint8_t {
  Folded, ///< The body of a kernel, whose launch is counted.
  UnlessTrivial,
  Counted,
  Timed, ///< Also where it is inlined. A filter has named it.
};

struct SelectedFunction {
  llvm::Function *code;
  Function function;
  Keeping keeping;
  Declarations declarations;
  bool isUntiedTask = false;
  /// It adds time to `function`, and no calls.
  bool isPartOfCall = false;
};

/// One call that has a row of its own, such as the launch of a kernel.
struct SelectedCall {
  llvm::CallBase *call;
  Function function;
  Declarations declarations;
  bool isTimed = false;
};

/// A function that someone wrote, and what becomes of it.
struct Candidate {
  llvm::Function *code;
  Identity identity;
  // What the filter says.
  bool isSelected = false;
  bool isNamedByFilter = false;

  std::optional<SelectedFunction> selected;
  /// The launch whose row has taken it in.
  std::optional<SelectedCall> kernel;
};

/// The candidates of a module.
class Candidates {
public:
  void add(Candidate candidate) {
    indexes[candidate.code] = list.size();
    list.push_back(std::move(candidate));
  }
  std::span<Candidate> all() { return list; }
  /// Null for generated code.
  Candidate *find(const llvm::Function &code) {
    const auto found = indexes.find(&code);
    return found != indexes.end() ? &list[found->second] : nullptr;
  }

private:
  std::vector<Candidate> list;
  llvm::DenseMap<const llvm::Function *, std::size_t> indexes;
};

struct SelectedCode {
  std::vector<SelectedFunction> functions;
  std::vector<SelectedCall> calls;
};

/// The functions of `module` that the filter selects, with their OpenMP regions, tasks and kernels.
/// Sets the entry of `matchedRules` to '1' for each rule that matches some function, unless it is
/// empty.
SelectedCode selectCode(llvm::Module &module, const Filter &filter, std::string &matchedRules);

/// Whether code may be added to the function at all.
bool canInstrument(const llvm::Function &function);

bool usesOpenMp(const llvm::Module &module);

llvm::SmallVector<llvm::CallBase *> changeableCallsOf(llvm::Function &callee);
/// Likewise, but none if the module defines it.
llvm::SmallVector<llvm::CallBase *> callsOutside(llvm::Function &callee);

void leaveIntact(llvm::Function &function);

} // namespace tickwood
