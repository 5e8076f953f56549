cmake_minimum_required(VERSION 3.25)
project(
  Tickwood
  VERSION 0.1.0
  DESCRIPTION "Profiler for C, C++ and Fortran programs, serial, threaded or MPI"
  LANGUAGES C CXX ASM)

option(TICKWOOD_RUNTIME_ONLY "Build only the runtime, which needs no LLVM" OFF)
option(TICKWOOD_TESTS "Build the tests" OFF)
option(TICKWOOD_WERROR "Treat compiler warnings as errors" OFF)
set(TICKWOOD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/BuildSettings.cmake)

if(NOT TICKWOOD_RUNTIME_ONLY)
  include(cmake/FindToolchain.cmake)
endif()

add_subdirectory(common)
add_subdirectory(runtime)
if(NOT TICKWOOD_RUNTIME_ONLY)
  add_subdirectory(tools)
  add_subdirectory(plugin)
  add_subdirectory(include)
  add_subdirectory(tools/scan)
  add_subdirectory(tools/symbols)
  add_subdirectory(tools/trace)
  include(cmake/Packages.cmake)
endif()
if(TICKWOOD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
