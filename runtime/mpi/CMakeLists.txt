tickwood_sources(sources *.cpp)
add_library(tickwood-mpi SHARED ${sources})
target_compile_options(tickwood-mpi PRIVATE -fno-exceptions -fno-rtti -fno-plt)
# Clang's `flatten` inlines one level only, and a wrapper is many small layers.
target_compile_options(tickwood-mpi PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -inline-threshold=3000>")
target_compile_definitions(tickwood-mpi PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
target_include_directories(tickwood-mpi SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_link_libraries(tickwood-mpi PRIVATE tickwood-core ${MPI_C_LIBRARIES})
target_link_options(tickwood-mpi PRIVATE LINKER:--as-needed,--gc-sections,-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(tickwood-mpi PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tickwood-mpi DESTINATION lib)
