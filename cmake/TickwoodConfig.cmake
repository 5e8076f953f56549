# find_package(Tickwood) gives tickwood_instrument(), and Tickwood::tickwood for the optional API.

if(TARGET Tickwood::tickwood)
  return()
endif()
get_filename_component(_tickwoodPrefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_executable(Tickwood::command IMPORTED GLOBAL)
set_target_properties(Tickwood::command PROPERTIES IMPORTED_LOCATION "${_tickwoodPrefix}/bin/tickwood")

add_library(Tickwood::tickwood INTERFACE IMPORTED GLOBAL)
set_target_properties(
  Tickwood::tickwood
  PROPERTIES INTERFACE_LINK_DIRECTORIES "${_tickwoodPrefix}/lib"
             INTERFACE_LINK_OPTIONS "LINKER:-rpath,${_tickwoodPrefix}/lib"
             INTERFACE_LINK_LIBRARIES -ltickwood)
if(EXISTS "${_tickwoodPrefix}/include")
  set_property(TARGET Tickwood::tickwood PROPERTY INTERFACE_INCLUDE_DIRECTORIES
                                                  "${_tickwoodPrefix}/include")
endif()
unset(_tickwoodPrefix)

# tickwood_instrument(TARGET [FILTER FILE] [FLOPS] [HEAP])
# Builds the target through `tickwood cc`. Call it once the target has its sources.
function(tickwood_instrument target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FLOPS;HEAP" FILTER "")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Write tickwood_instrument(TARGET [FILTER FILE] [FLOPS] [HEAP]).")
  endif()
  get_target_property(command Tickwood::command IMPORTED_LOCATION)
  set(launcher "${command}" cc)
  if(arg_FILTER)
    get_filename_component(filter "${arg_FILTER}" ABSOLUTE)
    list(APPEND launcher --filter "${filter}")
    # Flang writes no dependency files, and nvcc's lack the filter.
    get_target_property(sources ${target} SOURCES)
    get_target_property(directory ${target} SOURCE_DIR)
    list(FILTER sources EXCLUDE REGEX "\\$<")
    list(TRANSFORM sources PREPEND "${directory}/" REGEX "^[^/]")
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS "${filter}")
  endif()
  if(arg_FLOPS)
    list(APPEND launcher --flops)
  endif()
  if(arg_HEAP)
    list(APPEND launcher --heap)
  endif()

  # Makefiles compile anew when flags change, but not when a launcher does.
  string(MD5 stamp "${launcher}")
  target_compile_definitions(${target} PRIVATE TICKWOOD_SETTINGS_${stamp})
  foreach(property C_COMPILER CXX_COMPILER CUDA_COMPILER Fortran_COMPILER C_LINKER CXX_LINKER)
    get_property(others TARGET ${target} PROPERTY ${property}_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${property}_LAUNCHER ${launcher} ${others})
  endforeach()

  # For Fortran and CUDA, which have no linker launcher, and for whatever links a static library.
  # The runtime goes first, so that its MPI functions precede those that they wrap.
  get_property(others TARGET ${target} PROPERTY LINK_LIBRARIES)
  set_property(TARGET ${target} PROPERTY LINK_LIBRARIES Tickwood::tickwood ${others})
  get_property(others TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES
                                         $<BUILD_INTERFACE:Tickwood::tickwood> ${others})
endfunction()
