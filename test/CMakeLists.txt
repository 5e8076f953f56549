find_package(GTest REQUIRED)

tickwood_sources(sources unit/*.cpp)
if(TICKWOOD_RUNTIME_ONLY)
  list(FILTER sources EXCLUDE REGEX "/(tools|reports)_test\\.cpp$")
endif()
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE tickwood-common $<TARGET_NAME_IF_EXISTS:tickwood-tools>
                                         GTest::gmock_main)
# Optimising the tests would take longer than running them.
target_compile_options(unit-tests PRIVATE -O0)
target_link_libraries(unit-tests PRIVATE tickwood-runtime)
target_compile_definitions(unit-tests PRIVATE TICKWOOD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME unit COMMAND unit-tests)

if(TICKWOOD_RUNTIME_ONLY)
  return()
endif()

add_subdirectory(fuzz)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(MPI COMPONENTS C)
find_program(LIT NAMES lit.py llvm-lit lit HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit REQUIRED)
# Spack and conda-forge keep LLVM's test tools apart from the others.
find_path(FILECHECK_DIR FileCheck PATHS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm
          NO_DEFAULT_PATH REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

set(lit ${Python3_EXECUTABLE} ${LIT} --succinct --verbose --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})
# scripts/checks/browsers runs the tests in html/.
add_test(NAME lit COMMAND ${lit} --filter-out ":: (mpi|html)/")
if(MPI_C_FOUND)
  add_test(NAME lit-mpi COMMAND ${lit} --filter ":: mpi/")
  set_tests_properties(lit-mpi PROPERTIES LABELS mpi)
endif()
