# tagd_page(TARGET NAME FOLDER) makes that folder's files the initialisers in NAME_files.inc, for an
# array of PageFile. It is written again only if one has changed.
function(tagd_page target name folder)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.css ${folder}/*.html ${folder}/*.js ${folder}/*.svg)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(literals "")
  foreach(path IN LISTS files)
    cmake_path(GET path FILENAME file)
    file(READ ${path} text)
    string(APPEND literals "{\"${file}\", R\"page(${text})page\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}_files.inc CONTENT "@literals@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
