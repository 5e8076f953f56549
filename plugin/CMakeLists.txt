tickwood_sources(sources *.cpp)
add_library(tickwood-pass MODULE ${sources})
target_include_directories(tickwood-pass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# LLVM's symbols come from the compiler that loads the plugin.
target_link_libraries(tickwood-pass PRIVATE tickwood-common)
target_link_options(tickwood-pass PRIVATE LINKER:--gc-sections)
target_compile_definitions(tickwood-pass PRIVATE TICKWOOD_VERSION="${PROJECT_VERSION}")
set_source_files_properties(host.cpp PROPERTIES COMPILE_DEFINITIONS
                                                TICKWOOD_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(tickwood-pass PRIVATE -fno-rtti)
endif()
install(TARGETS tickwood-pass DESTINATION lib)

# Tells the launcher which compilers can load the plugin.
set(toolchain ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtickwood-pass.llvm)
file(GENERATE OUTPUT ${toolchain} CONTENT "${LLVM_VERSION_MAJOR}\n${LLVM_TOOLS_BINARY_DIR}\n")
install(FILES ${toolchain} DESTINATION lib)
