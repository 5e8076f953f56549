#pragma once

// All that differs between the versions of LLVM that Tickwood serves.

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif
