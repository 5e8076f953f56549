# A program of its own, so that the `tickwood` command need not load OTF2.
find_package(CLI11 REQUIRED)
find_path(OTF2_INCLUDE_DIR otf2/otf2.h REQUIRED)
find_library(OTF2_LIBRARY NAMES open-trace-format2 otf2 REQUIRED)

tickwood_sources(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tickwood-timeline STATIC ${sources})
target_include_directories(tickwood-timeline SYSTEM PRIVATE ${OTF2_INCLUDE_DIR})
target_link_libraries(tickwood-timeline PUBLIC tickwood-tools PRIVATE ${OTF2_LIBRARY})

add_executable(tickwood-trace main.cpp)
target_link_libraries(tickwood-trace PRIVATE tickwood-timeline CLI11::CLI11)
set_target_properties(tickwood-trace PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                                                RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
install(TARGETS tickwood-trace DESTINATION libexec)
