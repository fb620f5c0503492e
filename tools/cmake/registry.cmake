# tagd_source(FOLDER) and tagd_output(FOLDER) add a kind to the program. For an output, the folder
# NAME makes the library NAME_output, and defines `OutputKind NAME_output()`.
function(tagd_add_kind role folder)
  cmake_path(GET folder FILENAME name)
  add_subdirectory(${folder} ${name})
  set_property(GLOBAL APPEND PROPERTY tagd_${role}_kinds ${name}_${role})
endfunction()

function(tagd_source folder)
  tagd_add_kind(source ${folder})
endfunction()

function(tagd_output folder)
  tagd_add_kind(output ${folder})
endfunction()

# tagd_registry(NAME) makes the library tagd::NAME, whose source_kinds() and output_kinds() give the
# kinds that have been added so far, in that order. Every program that runs a pipeline links one.
function(tagd_registry name)
  foreach(role source output)
    get_property(kinds GLOBAL PROPERTY tagd_${role}_kinds)
    list(TRANSFORM kinds APPEND "()" OUTPUT_VARIABLE calls)
    list(JOIN calls ", " ${role}_calls)
    list(TRANSFORM kinds PREPEND tagd::)
    list(APPEND libraries ${kinds})
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/registry.cc.in ${name}.cc @ONLY)

  # The pipeline calls these functions, so they are linked as an object, ahead of every library.
  add_library(tagd_${name}_object OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  tagd_configure(tagd_${name}_object)
  add_library(tagd_${name} INTERFACE)
  add_library(tagd::${name} ALIAS tagd_${name})
  target_link_libraries(tagd_${name} INTERFACE $<TARGET_OBJECTS:tagd_${name}_object> ${libraries})
endfunction()
