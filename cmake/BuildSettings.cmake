# Settings that every target shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TICKWOOD_WERROR})

# Most of the time of compiling, and of clang-tidy, goes to the same headers in every file.
option(CMAKE_UNITY_BUILD "Compile several source files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

# The build tree has the layout of an install, so it can be used as one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections
                    -fdata-sections)
# GCC 12 sees impossible overlaps inside std::string.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# Before glibc 2.34, threads, dlsym and timers are in libraries of their own.
find_package(Threads REQUIRED)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS} rt)

if(TICKWOOD_SANITIZE)
  add_compile_options(-fsanitize=${TICKWOOD_SANITIZE} -fno-sanitize-recover=all -g)
  # The runtime calls signal handlers and the C library as the kernel and the ABI do, whatever their type.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  add_link_options(-fsanitize=${TICKWOOD_SANITIZE})
endif()

# Sets `variable` to the files that match the patterns, below the current source directory.
macro(tickwood_sources variable)
  file(GLOB ${variable} CONFIGURE_DEPENDS ${ARGN})
endmacro()
