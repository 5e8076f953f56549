# The reader of debug information. Profiled programs and reports start it, so that neither needs libdw.
find_path(LIBDW_INCLUDE_DIR elfutils/libdwfl.h REQUIRED)
find_library(LIBDW_LIBRARY dw REQUIRED)
find_library(LIBELF_LIBRARY elf REQUIRED)

tickwood_sources(sources *.cpp)
add_executable(tickwood-symbols ${sources})
target_include_directories(tickwood-symbols SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})
target_link_libraries(tickwood-symbols PRIVATE tickwood-common ${LIBDW_LIBRARY} ${LIBELF_LIBRARY})
if(NOT TICKWOOD_SANITIZE)
  target_link_options(tickwood-symbols PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
set_target_properties(tickwood-symbols PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec
                                                  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tickwood-symbols DESTINATION libexec)
