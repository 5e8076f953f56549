# Measures GPUs. The runtime loads it into programs that use CUDA.

find_package(CUDAToolkit 12 QUIET)
if(NOT TARGET CUDA::cupti)
  message(STATUS "Without CUPTI from CUDA 12 or later, GPU time is not measured. Set CUDAToolkit_ROOT to add it.")
  return()
endif()

add_library(tickwood-cuda MODULE cupti_tool.cpp)
target_compile_options(tickwood-cuda PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(tickwood-cuda PRIVATE tickwood-core CUDA::cupti)
target_link_options(tickwood-cuda PRIVATE LINKER:--as-needed,--gc-sections,-z,nodelete)
set_target_properties(tickwood-cuda PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS tickwood-cuda DESTINATION lib)
