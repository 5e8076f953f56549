# The runtime sees the structures of common/abi/ through types of its own.
add_compile_options(-fno-strict-aliasing)

# The runtime lives inside other people's programs. It carries a private copy of the C++ library,
# which allocates from a private heap, and exports only its own C symbols.

tickwood_sources(sources */*.cpp */*.S)
list(FILTER sources EXCLUDE REGEX "/runtime/(mpi|mpe|cuda)/[^/]*$")
# LLVM installs this header with Clang's own, or in the include/ of its OpenMP library's prefix.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=include OUTPUT_VARIABLE compilerHeaders
                OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB debianHeaders /usr/lib/llvm-*/lib/clang/*/include)
find_path(OMPT_INCLUDE_DIR omp-tools.h NO_CMAKE_FIND_ROOT_PATH
          HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include ${LLVM_INCLUDE_DIRS} ${compilerHeaders}
          PATHS ${debianHeaders})
if(OMPT_INCLUDE_DIR)
  # Last, since the directory holds Clang's own standard headers too.
  set_source_files_properties(sources/openmp_tool.cpp sources/openmp_target.cpp
                              PROPERTIES COMPILE_OPTIONS -idirafter${OMPT_INCLUDE_DIR})
else()
  message(WARNING "Without omp-tools.h, OpenMP workers get call trees of their own. Install LLVM's "
                  "OpenMP library (libomp-19-dev), or set OMPT_INCLUDE_DIR.")
  list(FILTER sources EXCLUDE REGEX /sources/openmp_)
endif()
add_library(tickwood-runtime OBJECT ${sources})
target_link_libraries(tickwood-runtime PUBLIC tickwood-common)
# Where a static program finds the reader of debug information.
set_source_files_properties(output/symbols.cpp PROPERTIES COMPILE_DEFINITIONS TICKWOOD_PREFIX="${PROJECT_BINARY_DIR}")
set(quickOptions -O2 -mgeneral-regs-only -fno-exceptions -fno-sanitize=all -fno-stack-protector)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # The standard headers mention long double.
  list(APPEND quickOptions -m80387 -Wno-excessive-regsave)
endif()
set_source_files_properties(hooks/quick_hooks.cpp PROPERTIES COMPILE_OPTIONS "${quickOptions}")

# Sanitizers must see the allocations.
if(NOT TICKWOOD_SANITIZE)
  set(privateFunctions -Wl,--wrap=malloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=free,--wrap=ceil)
  set(privateLibraries -static-libstdc++ -static-libgcc)
endif()

add_library(tickwood-core SHARED)
target_link_libraries(tickwood-core PRIVATE tickwood-runtime)
target_link_options(
  tickwood-core PRIVATE ${privateFunctions} ${privateLibraries}
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--defsym=tickwood_heap_needs_dynamic_linking=tickwood_heap_malloc
  LINKER:--gc-sections,--as-needed,-Bsymbolic-functions,-z,nodelete,-z,now)
install(TARGETS tickwood-core DESTINATION lib)

# For static programs: one object, linked in advance so that all else in it can be made local.
if(privateFunctions)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/tickwood.o)
  set(archive ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtickwood.a)
  add_custom_command(
    OUTPUT ${archive}
    DEPENDS tickwood-runtime $<TARGET_OBJECTS:tickwood-runtime> tickwood-common
    COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib ${privateFunctions} -Wl,--force-group-allocation -o
            ${object} $<TARGET_OBJECTS:tickwood-runtime> $<TARGET_FILE:tickwood-common>
            -l:libstdc++.a
    COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=_Z* ${object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard -G tickwood_* -G ompt_start_tool ${object}
    COMMAND ${CMAKE_AR} rcs ${archive} ${object}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(tickwood-static ALL DEPENDS ${archive})
  install(FILES ${archive} DESTINATION lib)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  find_package(MPI COMPONENTS C)
endif()
if(MPI_C_FOUND)
  add_subdirectory(mpi)
  add_subdirectory(mpe)
  set(mpiInput " AS_NEEDED(libtickwood-mpi.so)")
endif()

if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(cuda)
endif()

# What -ltickwood finds. Only a program that calls MPI loads the MPI part.
# Code that counts the heap calls dlsym, which is in libdl before glibc 2.34.
set(script ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtickwood.so)
file(GENERATE OUTPUT ${script}
     CONTENT "/* GNU ld script */\nINPUT(libtickwood-core.so${mpiInput} AS_NEEDED(-ldl))\n")
install(FILES ${script} DESTINATION lib)

# The optional API. The build tree gets copies, to serve as an install.
set(headers ${PROJECT_SOURCE_DIR}/include/tickwood.h ${PROJECT_SOURCE_DIR}/include/tickwood.F90)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(header IN LISTS headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include COPYONLY)
endforeach()
install(FILES ${headers} DESTINATION include)
