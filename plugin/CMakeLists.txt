# How functions are named, which `tickwood scan` shares.
set(identitySources fortran_names.cpp generated_code.cpp host.cpp identity.cpp prefix_map.cpp
                    system_headers.cpp)
add_library(tickwood-identity STATIC ${identitySources})
target_include_directories(tickwood-identity SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(tickwood-identity PUBLIC tickwood-common)
target_compile_definitions(tickwood-identity PUBLIC TICKWOOD_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(tickwood-identity PUBLIC -fno-rtti)
endif()

tickwood_sources(sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${identitySources})
add_library(tickwood-pass MODULE ${sources})
# LLVM's symbols come from the compiler that loads the plugin.
target_link_libraries(tickwood-pass PRIVATE tickwood-identity)
target_link_options(tickwood-pass PRIVATE LINKER:--gc-sections)
target_compile_definitions(tickwood-pass PRIVATE TICKWOOD_VERSION="${PROJECT_VERSION}")
install(TARGETS tickwood-pass DESTINATION lib)

# Tells the launcher which compilers can load the plugin.
set(toolchain ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtickwood-pass.llvm)
file(GENERATE OUTPUT ${toolchain} CONTENT "${LLVM_VERSION_MAJOR}\n${LLVM_TOOLS_BINARY_DIR}\n")
install(FILES ${toolchain} DESTINATION lib)
