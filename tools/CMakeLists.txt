# `tickwood cc` runs for every compile, so the command must start fast: it links no LLVM.
find_package(CLI11 REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/writer.h REQUIRED)

tickwood_sources(sources *.cpp report/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tickwood-tools STATIC ${sources})
target_include_directories(tickwood-tools SYSTEM PUBLIC ${RAPIDJSON_INCLUDE_DIR})
target_compile_definitions(tickwood-tools PRIVATE TICKWOOD_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(tickwood-tools PUBLIC tickwood-common)

add_executable(tickwood-command main.cpp)
set_target_properties(tickwood-command PROPERTIES OUTPUT_NAME tickwood)
target_compile_definitions(tickwood-command PRIVATE TICKWOOD_VERSION="${PROJECT_VERSION}"
                                                    TICKWOOD_LLVM_MAJOR="${LLVM_VERSION_MAJOR}")
target_link_libraries(tickwood-command PRIVATE tickwood-tools CLI11::CLI11)
if(NOT TICKWOOD_SANITIZE)
  # Loading the shared C++ library would take longer than all the rest of a launch.
  target_link_options(tickwood-command PRIVATE -static-libstdc++ -static-libgcc
                      LINKER:--gc-sections)
endif()
install(TARGETS tickwood-command DESTINATION bin)
