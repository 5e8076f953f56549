# Flang's compiled form of the Fortran module. It declares interfaces only, so it needs no object.
find_program(FLANG NAMES flang flang-new PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(FLANG)
  set(module ${PROJECT_BINARY_DIR}/include/tickwood.mod)
  add_custom_command(
    OUTPUT ${module}
    DEPENDS tickwood.F90
    COMMAND ${FLANG} -fsyntax-only -module-dir ${PROJECT_BINARY_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/tickwood.F90)
  add_custom_target(tickwood-fortran-module ALL DEPENDS ${module})
  install(FILES ${module} DESTINATION include)
endif()
