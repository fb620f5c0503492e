find_package(GTest REQUIRED)
include(tagd_test.cmake)

add_subdirectory(support)

# As under src.
foreach(folder base detect pose formats draw calibrate pipeline sources outputs service review
               setup cli bindings)
  add_subdirectory(${folder})
endforeach()

if(TAGD_SURVEY)
  add_subdirectory(survey)
endif()

# Of the whole.
foreach(folder extending guest install interop layering release)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(fuzz EXCLUDE_FROM_ALL) # Only clang can link it, but the linter reads it too.
