find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(yaml-cpp REQUIRED)

tagd_public_library(pose
  calibration.cc checks.cc consensus.cc corners.cc document.cc document_file.cc document_json.cc
  document_xml.cc document_yaml.cc heading_history.cc joint_model.cc layout.cc planar.cc
  pose_solver.cc rigid.cc rivals.cc robot_solver.cc tag_fit.cc tag_sizes.cc trail.cc value.cc
  writers.cc)
# Once installed, the families are part of the detector, and the header-only libraries are done with.
target_link_libraries(tagd_pose
  PUBLIC $<BUILD_INTERFACE:tagd::families> $<INSTALL_INTERFACE:tagd::detector>
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          EXPAT::EXPAT yaml-cpp)
