# What other builds find an install by, and the .deb.

include(CMakePackageConfigHelpers)
set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
configure_file(cmake/TickwoodConfig.cmake ${lib}/cmake/Tickwood/TickwoodConfig.cmake COPYONLY)
write_basic_package_version_file(${lib}/cmake/Tickwood/TickwoodConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
configure_file(cmake/tickwood.pc.in ${lib}/pkgconfig/tickwood.pc @ONLY)
install(DIRECTORY ${lib}/cmake ${lib}/pkgconfig DESTINATION lib)
install(DIRECTORY docs examples DESTINATION share/doc/tickwood)
install(FILES README.md DESTINATION share/doc/tickwood)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tickwood)
set(CPACK_PACKAGE_CONTACT "The Tickwood project" CACHE STRING "The maintainer of the .deb")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-tools-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS flang-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
