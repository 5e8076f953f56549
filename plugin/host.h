#pragma once

// The program that has loaded the plugin: a compiler or, with link-time optimisation, a linker.

#include <string>
#include <vector>

namespace tickwood {

/// Ends the process with a message if its LLVM is not the one that the plugin was built for.
/// The loader binds data before this can run, so the plugin names none that only some LLVMs have.
void requireMatchingLlvm();

/// Hooks use inline assembly, for which Flang 19 registers no parser.
void registerAssemblyParser();

/// The launcher has promised to load the plugin into the linker, so that hooks can be lowered
/// after calls between files are inlined.
bool lowersAtLinkTime();

/// With response files expanded. LLVM tells a pass nothing of the compiler's options.
std::vector<std::string> hostArguments();

} // namespace tickwood
