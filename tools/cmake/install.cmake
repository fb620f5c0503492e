# What `cmake --install` puts in place. It writes nothing outside its prefix.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tagd)

# The target tagd_installed builds all that is installed, and none of the tests.
add_custom_target(tagd_installed)
function(tagd_install target)
  install(TARGETS ${target} ${ARGN})
  add_dependencies(tagd_installed ${target})
endfunction()

# Links tagd_NAME_shared from the objects of tagd_NAME, and against the shared libraries that follow.
# The program and the tests use internal symbols, so they link the static libraries in any build.
function(tagd_shared_library name)
  set(target tagd_${name}_shared)
  set(exports ${PROJECT_SOURCE_DIR}/tools/cmake/exports.map)
  get_target_property(taken_in tagd_${name} SOURCES)
  list(FILTER taken_in INCLUDE REGEX TARGET_OBJECTS)
  add_library(${target} SHARED $<TARGET_OBJECTS:tagd_${name}> ${taken_in})
  # The static library comes last, and brings only the packages that its objects need.
  target_link_libraries(${target} PUBLIC ${ARGN} PRIVATE tagd_${name})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
  target_compile_features(${target} INTERFACE cxx_std_20)
  # A minor release may add members to the public structs, so it has a SOVERSION of its own.
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME tagd_${name} EXPORT_NAME ${name} LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# Each library is exported by itself, so that the detector's users need none of the other's packages.
function(tagd_install_library name)
  set(target tagd_${name})
  if(BUILD_SHARED_LIBS)
    tagd_shared_library(${name} ${ARGN})
    set(target tagd_${name}_shared)
  endif()
  tagd_install(${target} EXPORT tagd-${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT tagd-${name} NAMESPACE tagd:: DESTINATION ${package_folder})
endfunction()

tagd_install_library(detector)
if(TAGD_POSE)
  tagd_install_library(pose tagd_detector_shared)
endif()
if(TAGD_CUDA AND NOT BUILD_SHARED_LIBS)
  # The kernels need the runtime of the toolkit that compiled them, and their users have none.
  file(REAL_PATH ${TAGD_CUDA_RUNTIME} runtime)
  install(FILES ${runtime} DESTINATION ${CMAKE_INSTALL_LIBDIR} RENAME libtagd_cudart.a)
endif()
install(DIRECTORY src/tagd TYPE INCLUDE)
if(TAGD_PRELOAD)
  tagd_install(tagd_apriltag)
endif()

configure_package_config_file(tools/cmake/tagd-config.cmake.in install/tagd-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(install/tagd-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/install/tagd-config.cmake
              ${PROJECT_BINARY_DIR}/install/tagd-config-version.cmake DESTINATION ${package_folder})

file(READ src/detect/families/tables/LICENSE tables_licence)
file(READ src/detect/families/tables/LICENSE.aruco aruco_licence)
configure_file(config/debian/copyright.in install/copyright @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/install/copyright README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.in EXCLUDE)

if(NOT TAGD_PROGRAM)
  return()
endif()

tagd_install(tagd)
if(TAGD_GSTREAMER)
  tagd_install(tagd-gst) # tagd looks for it beside itself.
endif()
install(DIRECTORY config TYPE DOC FILES_MATCHING PATTERN *.yaml PATTERN debian EXCLUDE)
install(FILES config/tagd.service config/tagd-clocks.service DESTINATION lib/systemd/system)
install(FILES config/tagd.sysusers.conf DESTINATION lib/sysusers.d RENAME tagd.conf)

# The program itself makes its manual page and its completions, so it must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  set(made ${PROJECT_BINARY_DIR}/install)
  add_custom_command(OUTPUT ${made}/tagd.1.gz ${made}/tagd ${made}/_tagd VERBATIM
    DEPENDS tagd tools/manual_page docs/tagd.1.in
    COMMAND ${PROJECT_SOURCE_DIR}/tools/manual_page $<TARGET_FILE:tagd> > ${made}/tagd.1
    COMMAND gzip -9nf ${made}/tagd.1
    COMMAND tagd completion bash > ${made}/tagd
    COMMAND tagd completion zsh > ${made}/_tagd)
  add_custom_target(manual ALL DEPENDS ${made}/tagd.1.gz)
  add_dependencies(tagd_installed manual)
  install(FILES ${made}/tagd.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}/tagd DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${made}/_tagd DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/package.cmake)
