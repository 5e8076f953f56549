#include "plugin/host.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>

namespace tickwood {

// Nothing here may call LLVM's C++ interface, which is what differs.
void requireMatchingLlvm() {
  unsigned major = 0;
  if (const auto getVersion = reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(
          dlsym(RTLD_DEFAULT, "LLVMGetVersion")))
    getVersion(&major, nullptr, nullptr);
  // A compiler that is linked statically may have dropped the function.
  if (major == 0 || major == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr,
               "tickwood: this plugin is for LLVM %d, but the compiler or linker has LLVM %u; use "
               "%s/clang, or build Tickwood with -DLLVM_DIR set to that of LLVM %u\n",
               LLVM_VERSION_MAJOR, major, TICKWOOD_LLVM_BIN, major);
  std::_Exit(1);
}

void registerAssemblyParser() {
  if (void *initialise = dlsym(RTLD_DEFAULT, "LLVMInitializeX86AsmParser"))
    reinterpret_cast<void (*)()>(initialise)();
}

bool lowersAtLinkTime() { return std::getenv("TICKWOOD_LOWER_AT_LINK") != nullptr; }

std::vector<std::string> hostArguments() {
  const auto line = llvm::MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!line)
    return {};
  llvm::SmallVector<const char *> arguments;
  for (llvm::StringRef rest = (*line)->getBuffer(); !rest.empty(); rest = rest.split('\0').second)
    arguments.push_back(rest.begin());
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::cl::ExpandResponseFiles(saver, llvm::cl::TokenizeGNUCommandLine, arguments);
  return {arguments.begin(), arguments.end()};
}

} // namespace tickwood
