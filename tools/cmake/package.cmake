# The Debian package: what `cmake --install` gives, under /usr, and the settings in /etc.
install(FILES config/tagd.yaml DESTINATION /etc/tagd COMPONENT settings EXCLUDE_FROM_ALL)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} tagd ALL /
                                 ${PROJECT_BINARY_DIR} tagd settings /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "tagd maintainers <maintainers@tagd.invalid>" CACHE STRING
    "The Maintainer field of the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "AprilTag vision daemon for robots")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"tagd finds AprilTags in the frames of cameras, videos and recordings, on an
NVIDIA GPU or on the CPU, and gives the poses of tags, cameras and the robot.
This package has the program, its systemd unit, and the C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_VERSION ${package_version})
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm preinst prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/config/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# CUDA's runtime is linked in and the driver is optional, so neither is a dependency.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "systemd-standalone-sysusers | systemd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libexpat1-dev, libyaml-cpp-dev") # To link tagd::pose.
if(TAGD_GSTREAMER)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", gstreamer1.0-plugins-base")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gstreamer1.0-plugins-good)
endif()
set(CPACK_TAGD_PROGRAM ${PROJECT_BINARY_DIR}/tagd)
set(CPACK_TAGD_SCRIPT ${PROJECT_SOURCE_DIR}/tools/undeclared_dependencies)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/package_time.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
