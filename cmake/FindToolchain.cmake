# Finds the one LLVM that this install serves.

file(GLOB debianLlvmRoots /usr/lib/llvm-19 /usr/lib/llvm-2[0-2])
find_package(LLVM REQUIRED CONFIG HINTS ${debianLlvmRoots})
if(LLVM_VERSION_MAJOR LESS 19 OR LLVM_VERSION_MAJOR GREATER 22)
  message(FATAL_ERROR "Tickwood needs LLVM 19 to 22, but found ${LLVM_VERSION} in ${LLVM_DIR}. "
                      "Choose another with -DLLVM_DIR=/usr/lib/llvm-19/lib/cmake/llvm.")
endif()
message(STATUS "Tickwood serves LLVM ${LLVM_VERSION} in ${LLVM_INSTALL_PREFIX}")
list(APPEND CMAKE_PROGRAM_PATH ${LLVM_TOOLS_BINARY_DIR})
