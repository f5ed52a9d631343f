# mdcc-md, and the plug-ins that it makes of the shipped descriptions.

# A plug-in belongs to the sources that made it: they key the cache, and the loader checks them.
file(GLOB_RECURSE stamped CONFIGURE_DEPENDS src/rtl/* src/target/* src/md/* include/mdcc/*
  src/sim/generate/* src/sim/cpu.h src/sim/shape.* src/sim/library.c)
set(stamp ${CMAKE_BINARY_DIR}/generated/build_stamp.c)
add_custom_command(OUTPUT ${stamp}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${stamped}" -DOUTPUT=${stamp}
          -P ${CMAKE_SOURCE_DIR}/cmake/scripts/build_stamp.cmake
  DEPENDS ${stamped} VERBATIM)
target_sources(target PRIVATE ${stamp})
target_link_libraries(md PUBLIC libxxhash.${kind})

file(GLOB_RECURSE md_commands CONFIGURE_DEPENDS src/cli/md/*.c)
add_executable(mdcc-md src/cli/mdcc_md.c ${md_commands})
target_compile_definitions(mdcc-md PRIVATE MDCC_VERSION="${PROJECT_VERSION}")
target_link_libraries(mdcc-md md front back)

set(support ${CMAKE_BINARY_DIR}/lib/mdcc)
function(copy_support source copy)
  add_custom_command(OUTPUT ${support}/${copy}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/${source} ${support}/${copy}
    DEPENDS ${source})
  set(support_files ${support_files} ${support}/${copy} PARENT_SCOPE)
endfunction()

copy_support(include/mdcc/fragment.h fragment.h)
copy_support(src/target/classify.h target/classify.h)
copy_support(src/rtl/mode.h rtl/mode.h)
file(GLOB_RECURSE descriptions CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} targets/*.md)
foreach(description ${descriptions})
  copy_support(${description} ${description})
endforeach()

# The files directly in targets/ are the targets; the rest are what they include.
list(FILTER descriptions INCLUDE REGEX "^targets/[^/]*$")
foreach(description ${descriptions})
  get_filename_component(name ${description} NAME_WE)
  add_custom_command(OUTPUT ${support}/targets/${name}.so
    COMMAND mdcc-md build ${description} -o ${support}/targets/${name}.so
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
    DEPENDS mdcc-md ${support_files})
  list(APPEND plugins ${support}/targets/${name}.so)
endforeach()
add_custom_target(shipped_targets ALL DEPENDS ${plugins})
