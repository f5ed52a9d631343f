# What `cmake --install` and CPack take. Programs find lib/mdcc from their own place, so those two
# directories are not configurable, and the installed tree can be moved.

configure_file(cmake/scripts/toolchain.cmake lib/mdcc/toolchain.cmake COPYONLY)

function(install_programs)
  get_directory_property(programs BUILDSYSTEM_TARGETS)
  list(FILTER programs INCLUDE REGEX "^mdcc(-|$)")
  list(REMOVE_ITEM programs mdcc-opt) # only for tests of the optimizer
  install(TARGETS ${programs} DESTINATION bin)
endfunction()
cmake_language(DEFER CALL install_programs)

install(DIRECTORY ${CMAKE_BINARY_DIR}/lib/mdcc DESTINATION lib)
install(DIRECTORY man/ DESTINATION share/man/man1)
install(DIRECTORY docs examples DESTINATION share/doc/mdcc)
install(FILES README.md DESTINATION share/doc/mdcc)

file(READ LICENSE own_licence)
file(READ runtime/LICENSE runtime_licence)
configure_file(cmake/scripts/copyright.in copyright @ONLY)
install(FILES ${CMAKE_BINARY_DIR}/copyright DESTINATION share/doc/mdcc)

if(NOT MDCC_PACKAGE)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mdcc authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "C toolchain that one machine description retargets")
set(CPACK_PACKAGE_DESCRIPTION
    "An optimizing C compiler, assembler, linker, C library and simulator,
all driven by one description of the CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `cc` compiles a description's plug-in. Linux programs link with binutils, glibc and libgcc.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, gcc, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, graphviz, qemu-user")
include(CPack)
