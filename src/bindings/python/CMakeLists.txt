find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# It takes the few files that draw, since the rest of that folder needs the daemon's libraries.
nanobind_add_module(tagd_python NB_SUPPRESS_WARNINGS
  frames.cc module.cc search.cc solvers.cc values.cc
  ../../draw/annotate.cc ../../draw/coverage.cc ../../draw/projection.cc)
tagd_configure(tagd_python)
target_link_libraries(tagd_python PRIVATE tagd::detector tagd::pose OpenMP::OpenMP_CXX)
target_link_options(tagd_python PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(tagd_python PRIVATE TAGD_VERSION="${PROJECT_VERSION}")

if(SKBUILD)
  set_target_properties(tagd_python PROPERTIES OUTPUT_NAME _core)
  install(TARGETS tagd_python DESTINATION tagd)
  return()
endif()

# The folder python of the build can stand on the PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/tagd)
set_target_properties(tagd_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS tagd/*.*)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
