#!/bin/sh
# `tickwood cc clang++` as one word, which is what nvcc and CMake take for CUDA's host compiler.

exec "${0%/*}/tickwood" cc "${TICKWOOD_HOST_COMPILER:-@LLVM_TOOLS_BINARY_DIR@/clang++}" "$@"
