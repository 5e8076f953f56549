#include "plugin/fortran_names.h"

#include "common/text/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>

namespace tickwood {
namespace {

using llvm::StringRef;

constexpr StringRef programSymbol = "_QQmain";

bool isNameCharacter(char c) {
  return llvm::isLower(c) || llvm::isDigit(c) || c == '_' || c == '$';
}

/// No symbol holds it, so it is read from the `program` statement, which is optional.
std::string programName(const llvm::Module &module) {
  const llvm::Function *program = module.getFunction(programSymbol);
  const llvm::DISubprogram *place = program != nullptr ? program->getSubprogram() : nullptr;
  if (place == nullptr)
    return "main";
  const auto source =
      llvm::MemoryBuffer::getFile(absolutePath(place->getFilename(), place->getDirectory()));
  if (!source)
    return "main";
  llvm::line_iterator line(**source);
  while (!line.is_at_end() && line.line_number() < place->getLine())
    ++line;
  const std::string statement = line->ltrim().lower();
  StringRef rest = statement;
  const StringRef name = rest.consume_front("program") && rest.ltrim() != rest
                             ? rest.ltrim().take_while(isNameCharacter)
                             : "";
  return name.empty() ? "main" : name.str();
}

} // namespace

bool isFortran(const llvm::Module &module) { return module.getSourceFileName() == "FIRModule"; }

std::optional<std::string> fortranName(const llvm::Function &function) {
  StringRef symbol = function.getName().split('.').first;
  if (symbol == programSymbol)
    return programName(*function.getParent());
  if (!symbol.consume_front("_Q")) {
    // No name in Fortran starts with an underscore.
    if (symbol == "main" || symbol.starts_with('_'))
      return std::nullopt;
    symbol.consume_back("_");
    return symbol.str();
  }
  // Each part is a capital and a name: M module, S submodule, F host, B block, P procedure.
  llvm::SmallVector<std::string> parts;
  while (!symbol.empty()) {
    const char kind = symbol.front();
    const StringRef name = symbol.drop_front().take_while(isNameCharacter);
    symbol = symbol.drop_front(1 + name.size());
    if (kind == 'M' || kind == 'F' || kind == 'P')
      parts.push_back(name.empty() ? programName(*function.getParent()) : name.str());
    else if (kind != 'S' && kind != 'B')
      return std::nullopt;
  }
  return llvm::join(parts, "::");
}

} // namespace tickwood
