# mdcc, and the headers that it ships.

set_source_files_properties(src/front/pp/predefine.c PROPERTIES
  COMPILE_DEFINITIONS MDCC_VERSION="${PROJECT_VERSION}")

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}
     include/*.h include/mdcc/misaligned.h targets/*/include/*.h)
foreach(header ${headers})
  configure_file(${header} lib/mdcc/${header} COPYONLY)
endforeach()

set(MDCC_HOST_TARGET ${CMAKE_SYSTEM_PROCESSOR} CACHE STRING "The target without --target")
file(GLOB driver_sources CONFIGURE_DEPENDS src/cli/driver/*.c)
add_executable(mdcc src/cli/mdcc.c ${driver_sources})
target_compile_definitions(mdcc PRIVATE
  MDCC_VERSION="${PROJECT_VERSION}"
  MDCC_HOST_TARGET="${MDCC_HOST_TARGET}"
  MDCC_HOST_TRIPLE="${CMAKE_LIBRARY_ARCHITECTURE}")
target_link_libraries(mdcc front back md)
add_dependencies(mdcc shipped_targets)

add_executable(mdcc-opt src/cli/mdcc_opt.c)
target_compile_definitions(mdcc-opt PRIVATE
  MDCC_VERSION="${PROJECT_VERSION}"
  MDCC_HOST_TARGET="${MDCC_HOST_TARGET}")
target_link_libraries(mdcc-opt opt md)
add_dependencies(mdcc-opt shipped_targets)
