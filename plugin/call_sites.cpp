#include "plugin/call_sites.h"

#include "plugin/identity.h"
#include "plugin/locations.h"
#include "plugin/probes.h"
#include "plugin/records.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

namespace tickwood {
namespace {

using namespace llvm;

DILocation *inlinedLocation(Module &module, DILocation &site, StringRef name) {
  DIBuilder builder(module, /*AllowUnresolved=*/false, site.getScope()->getSubprogram()->getUnit());
  DISubprogram *scope = builder.createFunction(
      site.getFile(), name, "", site.getFile(), site.getLine(),
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), site.getLine(),
      DINode::FlagArtificial, DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
  builder.finalizeSubprogram(scope);
  // Copies are told apart by their call sites, which must therefore be distinct.
  return DILocation::get(module.getContext(), site.getLine(), site.getColumn(), scope,
                         DILocation::getDistinct(module.getContext(), site.getLine(),
                                                 site.getColumn(), site.getScope(),
                                                 site.getInlinedAt()));
}

} // namespace

Function functionAt(const CallBase &call, const Function &caller, StringRef what) {
  const unsigned line = lineNumberOf(call);
  std::string label = what.str();
  if (line != 0)
    label +=
        (" at " + sys::path::filename(call.getDebugLoc()->getFilename()) + ":" + Twine(line)).str();
  Function function = partOf(caller, label);
  function.kind = FunctionKind::Kernel;
  function.symbol = function.name;
  function.line = line;
  return function;
}

void probeCalls(ArrayRef<SelectedCall> calls) {
  for (const auto &[call, function, declarations, isTimed] : calls) {
    DILocation *site = call->getDebugLoc();
    if (site == nullptr)
      continue;
    Module &module = *call->getModule();
    emitRecord(module, function, declarations);
    const bool isPlace = function.kind == FunctionKind::Kernel;
    const DILocation *location = inlinedLocation(module, *site, isPlace ? "kernel" : function.name);
    const auto add = [&, call = call, id = function.id](Probe::Kind kind) {
      insertProbe({kind, id}, *call);
      call->getPrevNode()->setDebugLoc(location);
    };
    add(Probe::Calls);
    if (isTimed)
      add(Probe::End);
    call->setDebugLoc(location);
  }
}

void takeBackCount(llvm::Function &part) {
  // The runtime takes it from the running body. Being called through a pointer, this nearly always
  // is one anyway.
  part.removeFnAttr(Attribute::AlwaysInline);
  part.addFnAttr(Attribute::NoInline);
  callRuntime(startOfBody(part), abi::symbol::taskPart,
              ConstantInt::get(Type::getInt32Ty(part.getContext()), 1));
}

} // namespace tickwood
