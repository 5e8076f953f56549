#include "plugin/code_mapper.h"

#include "common/text/hash.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Empty unless it may become a call of something that this file does not define.
StringRef outsideCalleeOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->isDeclaration())
    return {};
  if (!callee->isIntrinsic())
    return callee->getName();
  const StringRef name = callee->getName().split('.').second.split('.').first;
  const bool isInLibrary =
      isa<MemIntrinsic>(call) ||
      any_of(std::array{"pow", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan"},
             [&](StringRef start) { return name.starts_with(start); });
  return isInLibrary && !name.starts_with("exper") && name != "expect" ? name : "";
}

/// The elements that one instruction of the loop works on; 1 unless its arithmetic is mostly
/// vectors.
unsigned vectorWidthOf(const Loop &loop, const LoopInfo &loops) {
  unsigned width = 1;
  unsigned vectors = 0;
  unsigned scalars = 0;
  for (const BasicBlock *block : loop.blocks()) {
    if (loops.getLoopFor(block) != &loop)
      continue;
    for (const Instruction &instruction : *block) {
      if (!isa<BinaryOperator, IntrinsicInst, StoreInst>(instruction))
        continue;
      const Type *type = isa<StoreInst>(instruction) ? instruction.getOperand(0)->getType()
                                                     : instruction.getType();
      if (const auto *vector = dyn_cast<VectorType>(type)) {
        width = std::max(width, vector->getElementCount().getKnownMinValue());
        ++vectors;
      } else if (type->isFloatingPointTy() || isa<StoreInst>(instruction)) {
        ++scalars;
      }
    }
  }
  const bool isVectorisers = getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized");
  return isVectorisers || (loop.isInnermost() && vectors > scalars) ? width : 1;
}

} // namespace

class CodeMapper::BodyMapper {
public:
  BodyMapper(CodeMapper &owner, llvm::Function &body, const Copies &copies, const LoopInfo &loops)
      : owner(owner), body(body), copies(copies), loops(loops) {}

  /// Nothing if the body holds no selected function.
  std::optional<CodeMap> run() && {
    DISubprogram *scope = body.getSubprogram();
    // The first place stands in for the prologue, which has no discriminator.
    placeOf(DILocation::get(body.getContext(), scope->getLine(), 0, scope), 0, {});
    SmallVector<std::pair<Instruction *, std::uint32_t>, 0> placed;
    for (BasicBlock &block : body) {
      const std::uint32_t loop = loopOf(loops.getLoopFor(&block));
      for (Instruction &instruction : block)
        if (const DILocation *location = instruction.getDebugLoc();
            location != nullptr && location->getLine() != 0)
          placed.emplace_back(&instruction, placeOf(location, loop, outsideCalleeOf(instruction)));
    }
    if (map.lines.empty() || map.places.size() >= largestDiscriminator)
      return std::nullopt;

    std::string content;
    appendCodeMap(content, map);
    map.symbolHash = stableHash(GlobalValue::dropLLVMManglingEscape(body.getName()));
    map.firstDiscriminator = 1 + (stableHash(content) % (largestDiscriminator - map.places.size()));
    DenseMap<std::pair<const DILocation *, std::uint32_t>, const DILocation *> numbered;
    for (const auto [instruction, place] : placed) {
      const DILocation *&location = numbered[{instruction->getDebugLoc().get(), place}];
      if (location == nullptr)
        location =
            instruction->getDebugLoc()->cloneWithDiscriminator(map.firstDiscriminator + place);
      instruction->setDebugLoc(location);
    }
    return std::move(map);
  }

private:
  std::uint32_t fileOf(const DIFile &file) {
    const auto [entry, isNew] = fileNumbers.try_emplace(&file, map.files.size() + 1);
    if (isNew)
      map.files.push_back(owner.describe(file));
    return entry->second;
  }

  /// What is inlined from a function that is not selected has the line that called it.
  std::uint32_t lineOf(const DILocation *location) {
    if (location == nullptr)
      return 0;
    if (const auto known = lineByLocation.find(location); known != lineByLocation.end())
      return known->second;
    std::uint32_t line = lineOf(location->getInlinedAt());
    const DISubprogram &scope = *location->getScope()->getSubprogram();
    const std::uint64_t counted = copies.idOf(scope);
    if (const std::uint64_t function = counted != 0 ? counted : owner.foldedIds.of(scope)) {
      const SourceLine own{location->getFile(), location->getLine()};
      line =
          lineAt(location->getInlinedAt() == nullptr ? launch.value_or(own) : own, function, line);
    }
    return lineByLocation[location] = line;
  }

  std::uint32_t lineAt(SourceLine shown, std::uint64_t function = 0, std::uint32_t caller = 0) {
    const std::uint32_t file = fileOf(*shown.file);
    const auto [entry, isNew] =
        lineNumbers.try_emplace({caller, function, file, shown.line}, map.lines.size() + 1);
    if (isNew)
      map.lines.push_back({caller, function, file, shown.line});
    return entry->second;
  }

  /// A vectorised loop and its remainder are one.
  std::uint32_t loopOf(const Loop *loop) {
    if (loop == nullptr)
      return 0;
    const auto [known, isNew] = loopByObject.try_emplace(loop);
    if (!isNew)
      return known->second;
    const DILocation *start = loop->getStartLoc();
    if (start == nullptr || start->getLine() == 0)
      return 0;
    std::uint32_t line = lineOf(start);
    // A kernel's innermost loop may be in a layer of the library that was not inlined.
    if (line == 0 && launch)
      line = lineAt(*launch);
    if (line == 0)
      return 0;
    const auto [entry, isFirst] = loopNumbers.try_emplace(start, map.loops.size() + 1);
    if (isFirst)
      map.loops.push_back({.line = line, .reason = reasonFor(*loop, *start)});
    CodeMap::Loop &described = map.loops[entry->second - 1];
    // Accesses to interleaved arrays use vectors that are wider than the vectoriser's factor.
    const unsigned factor = owner.remarks.verdictOn(body, *start).width;
    described.width = std::max(described.width, factor > 1 ? factor : vectorWidthOf(*loop, loops));
    if (described.width > 1)
      described.reason.clear();
    return known->second = entry->second;
  }

  [[nodiscard]] std::string reasonFor(const Loop &loop, const DILocation &start) const {
    if (body.hasOptNone())
      return "it was compiled without optimisation";
    const LoopRemarks::Verdict verdict = owner.remarks.verdictOn(body, start);
    if (holdsAnotherLoop(loop) || (verdict.wasOuter && verdict.reason.empty()))
      return "it holds another loop";
    if (!verdict.reason.empty())
      return verdict.reason;
    return owner.remarks.isVectoriserOff ? "-O1 and -Oz leave the vectoriser off"
                                         : "the vectoriser gave no reason";
  }

  std::uint32_t placeOf(const DILocation *location, std::uint32_t loop, StringRef callee) {
    const std::uint32_t line = lineOf(location);
    const auto [entry, isNew] = placeNumbers.try_emplace({line, loop, callee}, map.places.size());
    if (isNew)
      map.places.push_back({line, loop, callee.str()});
    return entry->second;
  }

  CodeMapper &owner;
  llvm::Function &body;
  const Copies &copies;
  const LoopInfo &loops;
  const std::optional<SourceLine> launch = launchOf(body);
  CodeMap map;
  DenseMap<const DIFile *, std::uint32_t> fileNumbers;
  DenseMap<const DILocation *, std::uint32_t> lineByLocation;
  DenseMap<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t, std::uint32_t>, std::uint32_t>
      lineNumbers;
  DenseMap<const Loop *, std::uint32_t> loopByObject;
  DenseMap<const DILocation *, std::uint32_t> loopNumbers;
  DenseMap<std::tuple<std::uint32_t, std::uint32_t, StringRef>, std::uint32_t> placeNumbers;
};

const CodeMap::File &CodeMapper::describe(const DIFile &file) {
  const auto [entry, isNew] = files.try_emplace(&file);
  if (isNew) {
    SmallString<256> path(file.getFilename().starts_with('/') ? "" : file.getDirectory());
    sys::path::append(path, file.getFilename());
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    // Reading a pipe or a device again could block.
    const auto text = sys::fs::is_regular_file(path)
                          ? MemoryBuffer::getFile(path)
                          : std::error_code(ENOENT, std::generic_category());
    entry->second = {path.str().str(), text ? stableHash((*text)->getBuffer()) : 0};
  }
  return entry->second;
}

void CodeMapper::add(llvm::Function &body, const Copies &copies, const LoopInfo &loops) {
  const DISubprogram *scope = body.getSubprogram();
  if (scope == nullptr || scope->getUnit()->getEmissionKind() == DICompileUnit::NoDebug)
    return;
  if (const std::optional<CodeMap> map = BodyMapper(*this, body, copies, loops).run())
    appendCodeMap(section, *map);
}

// Only assembly can make a section that is not loaded.
void CodeMapper::emitSection() {
  if (section.empty())
    return;
  std::string text =
      (".pushsection " + StringRef(codeMapSection) + ",\"\",%progbits\n.ascii \"").str();
  for (const unsigned char byte : section)
    if (isAlnum(byte) || byte == '/' || byte == '_')
      text += static_cast<char>(byte);
    else
      text += {'\\', hexdigit(byte >> 6), hexdigit((byte >> 3) & 7), hexdigit(byte & 7)};
  module.appendModuleInlineAsm(text + "\"\n.popsection");
}

} // namespace tickwood
