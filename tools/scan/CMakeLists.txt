# A program of its own, so that `tickwood cc` never loads LLVM.
find_library(clangLibrary clang-cpp PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH NO_CACHE)
find_file(toolingHeader clang/Tooling/Tooling.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
if(NOT clangLibrary OR NOT toolingHeader OR NOT TARGET LLVM)
  message(WARNING "Leaving out 'tickwood scan', which needs Clang's headers and shared library "
                  "(on Debian, libclang-${LLVM_VERSION_MAJOR}-dev and "
                  "libclang-cpp${LLVM_VERSION_MAJOR}-dev).")
  return()
endif()

tickwood_sources(sources *.cpp)
add_executable(tickwood-scan ${sources} ../compiler_job.cpp)
target_link_libraries(tickwood-scan PRIVATE tickwood-identity ${clangLibrary} LLVM)
target_compile_definitions(tickwood-scan PRIVATE TICKWOOD_MPI_HEADERS="${MPI_C_HEADER_DIR}")
set_target_properties(tickwood-scan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec
                                               INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tickwood-scan DESTINATION libexec)
