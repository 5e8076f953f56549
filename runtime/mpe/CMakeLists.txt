tickwood_sources(sources *.cpp)
add_library(mpe SHARED ${sources} ../mpi/transport.cpp)
target_compile_options(mpe PRIVATE -fno-exceptions -fno-rtti)
target_compile_definitions(mpe PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
target_include_directories(mpe SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
target_link_libraries(mpe PRIVATE tickwood-core ${MPI_C_LIBRARIES})
target_link_options(mpe PRIVATE LINKER:--as-needed,--gc-sections,-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(mpe PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mpe DESTINATION lib)

foreach(header mpe.h mpe_log.h)
  configure_file(${PROJECT_SOURCE_DIR}/include/${header} ${PROJECT_BINARY_DIR}/include/${header}
                 COPYONLY)
  install(FILES ${PROJECT_SOURCE_DIR}/include/${header} DESTINATION include)
endforeach()
