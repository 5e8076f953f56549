# `tickwood cc` runs for every compile, so the command must start fast: it links no LLVM.
find_package(CLI11 REQUIRED)
find_path(PUGIXML_INCLUDE_DIR pugixml.hpp REQUIRED)
# Static where there is a choice, for the same reason.
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
find_library(TICKWOOD_ZLIB_LIBRARY NAMES libz.a z REQUIRED)

add_subdirectory(html)

tickwood_sources(sources *.cpp report/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tickwood-tools STATIC ${sources})
target_include_directories(tickwood-tools SYSTEM PUBLIC ${PUGIXML_INCLUDE_DIR})
target_link_libraries(tickwood-tools PUBLIC tickwood-html tickwood-common ${PUGIXML_LIBRARY} ${TICKWOOD_ZLIB_LIBRARY})

add_executable(tickwood-command main.cpp)
set(libexec ${PROJECT_BINARY_DIR}/libexec)
set_target_properties(tickwood-command PROPERTIES OUTPUT_NAME tickwood RUNTIME_OUTPUT_DIRECTORY ${libexec}
                                                  INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(tickwood-command PRIVATE TICKWOOD_VERSION="${PROJECT_VERSION}"
                                                    TICKWOOD_LLVM_MAJOR="${LLVM_VERSION_MAJOR}")
target_link_libraries(tickwood-command PRIVATE tickwood-tools CLI11::CLI11)
if(NOT TICKWOOD_SANITIZE)
  # Loading the shared C++ library would take longer than all the rest of a launch.
  target_link_options(tickwood-command PRIVATE -static-libstdc++ -static-libgcc
                      LINKER:--gc-sections)
endif()
install(TARGETS tickwood-command DESTINATION libexec)

# CMake looks for clang-scan-deps beside its compiler's real file, by this name first. So bin/ holds
# only a link, and builds that do not use Tickwood never find the stand-in on their path.
set(scanner ${libexec}/clang-scan-deps-${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
configure_file(stand_ins/clang-scan-deps.sh ${scanner} COPYONLY)
install(PROGRAMS ${scanner} DESTINATION libexec)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK ../libexec/tickwood ${PROJECT_BINARY_DIR}/bin/tickwood SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/bin/tickwood DESTINATION bin)

configure_file(stand_ins/clang++.sh ${PROJECT_BINARY_DIR}/bin/tickwood-clang++ @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/tickwood-clang++ DESTINATION bin)

configure_file(report/tickwood.xsl ${PROJECT_BINARY_DIR}/share/tickwood/tickwood.xsl COPYONLY)
install(FILES report/tickwood.xsl DESTINATION share/tickwood)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME tickwood)
